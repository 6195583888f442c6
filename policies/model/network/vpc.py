"""VPCs, their address blocks, their DNS settings and their peerings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from ...graph import Candidates, Doubt, Undecided, known
from .. import network
from ..cidr import Cidr, CidrField, nested_blocks
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, flag, once, text, texts
from ..core.tags import Tags
from ..core.unused import with_caveat

if TYPE_CHECKING:
    from .endpoint import Endpoint
    from .security_group import SecurityGroup
    from .subnet import Subnet

E = TypeVar("E", bound=Entity)

IPV4_PREFIXES = range(16, 29)
BLOCK_KEYS = {4: "cidrBlock", 6: "ipv6CidrBlock"}
"""The property of a VPC, a block association or a subnet that holds its block of each IP version."""
_AMAZON_DNS = "AmazonProvidedDNS"


class BlockHolder(Entity):
    """A VPC or a block association: something that gives a VPC address space."""

    def cidr_fields(self) -> Iterable[CidrField]:
        return CidrField(self.props, "cidrBlock", 4, IPV4_PREFIXES), CidrField(self.props, "ipv6CidrBlock", 6)

    def gives(self, version: int) -> bool:
        """It gives the VPC a block of this IP version."""
        raise NotImplementedError

    def block(self, version: int) -> Cidr | None:
        """Its block of this IP version. Undecided while AWS has yet to choose it."""
        if not self.gives(version):
            return None
        key = BLOCK_KEYS[version]
        declared = CidrField(self.props, key, version, IPV4_PREFIXES if version == 4 else None)
        if chosen := declared.value() or CidrField(self.resource.outputs, key, version).value():
            return chosen
        raise Undecided(
            Doubt(f"AWS chooses {key} of {self.resource}", "preview again once it is deployed", pending=True)
        )


class Vpc(BlockHolder):
    """An `ec2.Vpc` or an `ec2.DefaultVpc`.

    A `known_…` set holds what is in view. The set of the same name without that prefix also allows for what is not,
    so use that one to conclude that something is missing.
    """

    label = "VPC"
    TYPES = (tokens.VPC, tokens.DEFAULT_VPC)
    KIND = kinds.VPC

    tenancy = text("instanceTenancy")
    has_dns_support = flag("enableDnsSupport", default=True)
    associations: Attached[BlockAssociation] = Attached(lambda: BlockAssociation, lambda it: it.vpc)
    main_table_associations: Attached[network.MainTableAssociation] = Attached(
        lambda: network.MainTableAssociation, lambda it: it.vpc
    )
    firewalls: Attached[network.Firewall] = Attached(lambda: network.Firewall, lambda it: it.vpc)
    peerings: Attached[Peering] = Attached(lambda: Peering, lambda it: it.vpcs)
    known_subnets: Attached[network.Subnet] = Attached(lambda: network.Subnet, lambda it: it.vpc)
    known_endpoints: Attached[network.Endpoint] = Attached(lambda: network.Endpoint, lambda it: it.vpc)
    known_transit_attachments: Attached[network.TransitAttachment] = Attached(
        lambda: network.TransitAttachment, lambda it: it.vpc
    )
    _known_groups: Attached[network.SecurityGroup] = Attached(lambda: network.SecurityGroup, lambda it: it.vpc)
    known_internet_gateways: Attached[network.InternetGateway] = Attached(
        lambda: network.InternetGateway, lambda it: it.vpc
    )
    _dhcp_associations: Attached[DhcpAssociation] = Attached(lambda: DhcpAssociation, lambda it: it.vpc)

    @once
    def hidden(self) -> Doubt | None:
        """Why the VPC may hold things that no program in view declares. None where it cannot."""
        resource = self.resource
        if resource.type == tokens.DEFAULT_VPC or resource.is_imported:
            return Doubt(f"{resource} was made outside Pulumi", "check it by hand")
        if resource.is_protected and self.exists and not self.props.doubt:
            # The engine does not tell a pack which resources were imported.
            reason = f"{self} has protect, as pulumi import leaves it, so it may hold parts that no program declares"
            return self.stack.caveat(Doubt(reason, "check it by hand"))
        return self.props.doubt

    def with_unseen(self, seen: Candidates[E]) -> Candidates[E]:
        """These parts of the VPC, and any that `hidden` allows for."""
        return seen.doubting(self.hidden) if self.hidden else seen

    @once
    def subnets(self) -> Candidates[Subnet]:
        subnets = self._with_unnamed(self.known_subnets)
        sign = network.late.late_subnets(self) if subnets.is_complete else None
        return with_caveat(self.stack, subnets, sign)

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        return self._with_unnamed(self._known_groups)

    def _with_unnamed(self, seen: Candidates[E]) -> Candidates[E]:
        """As `with_unseen`, for parts that `awsLookup` reads only where the stack names them."""
        if self.resource.is_observed:
            reason = f"only the parts of {self.resource} that this stack names are looked up"
            return seen.doubting(Doubt(reason, "add its stack to external-resources"))
        return self.with_unseen(seen)

    @once
    def endpoints(self) -> Candidates[Endpoint]:
        return self.with_unseen(self.known_endpoints)

    @once
    def transit_attachments(self) -> Candidates[network.TransitAttachment]:
        return self._with_unnamed(self.known_transit_attachments)

    def attachments_to(self, gateway: network.TransitGateway) -> Candidates[network.TransitAttachment]:
        """The attachments that certainly join it to this transit gateway."""
        return self._attachments_by_gateway.get(gateway, Candidates())

    @once
    def _attachments_by_gateway(self) -> dict[network.TransitGateway, Candidates[network.TransitAttachment]]:
        grouped = defaultdict(list)
        for attachment in self.known_transit_attachments.sure:
            for gateway in attachment.gateway.sure:
                grouped[gateway].append(attachment)
        return {gateway: Candidates(attachments) for gateway, attachments in grouped.items()}

    @once
    def has_internet_gateway(self) -> bool:
        return self.with_unseen(self.known_internet_gateways).any(bool)

    @once
    def tags(self) -> Tags:
        return Tags.of(self)

    @once
    def has_dns_hostnames(self) -> bool:
        declared = self.props.flag("enableDnsHostnames")
        if declared is None:
            return self.resource.type == tokens.DEFAULT_VPC or bool(self.resource.outputs.flag("enableDnsHostnames"))
        return declared

    @once
    def has_custom_dns(self) -> bool:
        options = self.with_unseen(self._dhcp_associations).then(lambda association: association.options)
        return options.any(lambda option: any(server != _AMAZON_DNS for server in option.name_servers))

    def gives(self, version: int) -> bool:
        keys = ("ipv6CidrBlock", "ipv6IpamPoolId")
        return (
            version == 4
            or any(map(self.props.may_be_set, keys))
            or bool(self.props.flag("assignGeneratedIpv6CidrBlock"))
        )

    @once
    def _holders(self) -> list[BlockHolder]:
        return [self, *self.associations.sure]

    def known_blocks(self, version: int) -> list[tuple[BlockHolder, Cidr]]:
        """The blocks that the VPC certainly has."""
        return self._known_blocks[version]

    @once
    def _known_blocks(self) -> dict[int, list[tuple[BlockHolder, Cidr]]]:
        return {
            4: list(known(self._holders, lambda it: it.block(4))),
            6: list(known(self._holders, lambda it: it.block(6))),
        }

    def holder_of(self, cidr: Cidr) -> BlockHolder | None:
        """The VPC itself or the block association whose block contains this one."""
        return next((holder for holder, own in self.known_blocks(cidr.version) if own.contains(cidr)), None)

    def block_overlapping(self, cidr: Cidr) -> Cidr | None:
        return next((own for _, own in self.known_blocks(cidr.version) if own.overlaps(cidr)), None)

    def require_all_blocks(self, version: int) -> None:
        """Undecided unless `known_blocks` are all that there are."""
        if self.hidden:
            raise Undecided(self.hidden)
        if (
            any(association.gives(version) for association in self.associations.unsure)
            or not self.associations.is_complete
        ):
            raise self.associations.undecided()
        for holder in self._holders:
            holder.block(version)

    @once
    def overlapping_blocks(self) -> dict[BlockHolder, tuple[Cidr, BlockHolder, Cidr]]:
        """For an association whose block overlaps another: its block, the other's holder, and the other."""
        found: dict[BlockHolder, tuple[Cidr, BlockHolder, Cidr]] = {}
        for inner, outer in nested_blocks([*self.known_blocks(4), *self.known_blocks(6)]):
            (holder, cidr), other = (outer, inner) if inner[0] is self else (inner, outer)
            found.setdefault(holder, (cidr, *other))
        return found

    @once
    def overlapping_subnets(self) -> dict[tuple[Subnet, int], tuple[Subnet, bool]]:
        """For a subnet and a family: a subnet that it overlaps, and whether it is the inner one of the two."""
        subnets = self.known_subnets.sure
        blocks = [*known(subnets, lambda subnet: subnet.block(4)), *known(subnets, lambda subnet: subnet.block(6))]
        found: dict[tuple[Subnet, int], tuple[Subnet, bool]] = {}
        for (inner, cidr), (outer, _) in nested_blocks(blocks):
            found[inner, cidr.version] = outer, True
            if inner.resource.origin != outer.resource.origin:
                found.setdefault((outer, cidr.version), (inner, False))
        return found


class BlockAssociation(BlockHolder):
    """Adds a secondary IPv4 or IPv6 block to a VPC."""

    label = "block association"
    TYPES = (tokens.IPV4_BLOCK, tokens.IPV6_BLOCK)
    vpc = Link(Vpc, "vpcId")

    def cidr_fields(self) -> Iterable[CidrField]:
        return [field for field in super().cidr_fields() if self.gives(field.version or 4)]

    def gives(self, version: int) -> bool:
        return self.resource.type == (tokens.IPV4_BLOCK if version == 4 else tokens.IPV6_BLOCK)


class DhcpOptions(Entity):
    """An `ec2.VpcDhcpOptions`, which can replace Amazon's DNS servers."""

    label = "DHCP option set"
    TYPES = (tokens.DHCP_OPTIONS,)
    KIND = kinds.DHCP_OPTIONS
    name_servers = texts("domainNameServers")


class DhcpAssociation(Entity):
    """Gives a DHCP option set to a VPC."""

    TYPES = (tokens.DHCP_ASSOCIATION,)
    vpc = Link(Vpc, "vpcId")
    options = Link(DhcpOptions, "dhcpOptionsId")


class Peering(Entity):
    """An `ec2.VpcPeeringConnection`, with the VPC at each end."""

    label = "peering connection"
    TYPES = (tokens.PEERING,)
    KIND = kinds.PEERING
    requester = Link(Vpc, "vpcId")
    accepter = Link(Vpc, "peerVpcId")

    @once
    def vpcs(self) -> Candidates[Vpc]:
        return Candidates.union([self.requester, self.accepter])
