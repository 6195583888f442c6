"""Subnets, and the route table and ACL that apply to each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from ...graph import Candidates, Undecided, either, or_else
from .. import network
from ..cidr import Cidr, CidrField
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, flag, is_set, once, text
from ..core.tags import INTERNAL_ROLE, PUBLIC_ROLE, ROLE_VALUES, Tags
from .acl import NetworkAcl
from .table import RouteTable
from .vpc import IPV4_PREFIXES, Vpc
from .zone import Zone

E = TypeVar("E", bound=Entity)

IPV6_PREFIXES = range(44, 65)


class Subnet(Entity):
    """An `ec2.Subnet` or an `ec2.DefaultSubnet`, with the route table and the network ACL that apply to it."""

    label = "subnet"
    TYPES = (tokens.SUBNET, tokens.DEFAULT_SUBNET)
    KIND = kinds.SUBNET

    assigns_ipv6 = flag("assignIpv6AddressOnCreation")
    has_dns64 = flag("enableDns64")
    has_aaaa_records = flag("enableResourceNameDnsAaaaRecordOnLaunch")
    is_ipv6_native = flag("ipv6Native")
    hostname_type = text("privateDnsHostnameTypeOnLaunch")
    is_on_outpost = is_set("outpostArn")
    uses_ipv6_pool = is_set("ipv6IpamPoolId")
    sets_ipv4_block = is_set("cidrBlock")
    table_associations: Attached[network.TableAssociation] = Attached(
        lambda: network.TableAssociation, lambda it: it.subnet
    )
    _vpc = Link(Vpc, "vpcId")
    _acl_associations: Attached[network.AclAssociation] = Attached(lambda: network.AclAssociation, lambda it: it.subnet)
    _listing_acls: Attached[NetworkAcl] = Attached(lambda: NetworkAcl, lambda it: it.subnets)

    @property
    def is_default(self) -> bool:
        """It is a `DefaultSubnet`. AWS made that, so only its outputs describe it."""
        return self.resource.type == tokens.DEFAULT_SUBNET

    @once
    def vpc(self) -> Candidates[Vpc]:
        if self.is_default:
            return self.refer(Vpc, self.resource.outputs, "vpcId")
        return self._vpc

    @once
    def zone(self) -> Zone:
        return Zone.of(self.resource)

    @once
    def tags(self) -> Tags:
        return Tags.of(self)

    @once
    def maps_public_ip(self) -> bool:
        declared = self.props.flag("mapPublicIpOnLaunch")
        return self.is_default if declared is None else declared

    def cidr_fields(self) -> Iterable[CidrField]:
        return [self._field(version) for version in (4, 6) if not self.is_carved_by_awsx(version)]

    def _field(self, version: int) -> CidrField:
        if version == 4:
            return CidrField(self.props, "cidrBlock", 4, IPV4_PREFIXES)
        return CidrField(self.props, "ipv6CidrBlock", 6, IPV6_PREFIXES)

    def has_block(self, version: int) -> bool:
        """It has a block of this IP version. One that is not known yet counts, as does one from an IPAM pool."""
        if version == 4:
            return not self.is_ipv6_native
        if self.is_default:
            return self.resource.settled("ipv6CidrBlock") is not None
        if self.is_carved_by_awsx(6):
            return self.assigns_ipv6
        return any(map(self.props.may_be_set, ("ipv6CidrBlock", "ipv6IpamPoolId")))

    def is_carved_by_awsx(self, version: int) -> bool:
        """awsx has yet to work out its block of this IP version.

        At a first preview every awsx subnet has an unknown `ipv6CidrBlock`. It becomes a /64 of the VPC's block where
        `assignIpv6AddressOnCreation` is on, and nothing otherwise. There is no fault to find in either.
        """
        if version == 4 or self.props.doubt or not self.props.is_pending("ipv6CidrBlock"):
            return False
        return f"{tokens.AWSX_VPC}${tokens.VPC}${tokens.SUBNET}::" in self.resource.urn

    def own_block(self, version: int) -> Cidr | None:
        """The block to check for faults. None where it has none, or awsx has yet to work it out."""
        return None if self.is_carved_by_awsx(version) else self.block(version)

    def block(self, version: int) -> Cidr | None:
        return self._ipv4_block if version == 4 else self._block(6)

    @once
    def _ipv4_block(self) -> Cidr | None:
        return self._block(4)

    def _block(self, version: int) -> Cidr | None:
        field = self._field(version)
        if self.is_carved_by_awsx(version) and not self.assigns_ipv6:
            return None
        declared = field.value()
        if declared or not self.has_block(version):
            return declared
        self.resource.settled(field.key)
        return field._replace(props=self.resource.outputs).value()

    @once
    def route_table(self) -> Candidates[RouteTable]:
        """Its association's table, or else the VPC's main table."""
        explicit = self.table_associations
        if sure := _declared_first(explicit.sure):
            return _one_of([association.table for association in sure], explicit)
        if self.props.doubt:
            return Candidates.unknown(self.props.doubt)
        if (sign := network.late.late_association(self)) and (doubt := self.stack.caveat(sign)):
            return Candidates.unknown(doubt)
        main = self.vpc.then(_main_table)
        return _one_of([*(association.table for association in explicit.unsure), main], explicit)

    @once
    def acl(self) -> Candidates[NetworkAcl]:
        associations, listing = self._acl_associations, self._listing_acls
        associated = [association.acl for association in associations.sure]
        if sure := associated or [Candidates([acl]) for acl in _declared_first(listing.sure)]:
            return _one_of(sure, listing)
        if self.props.doubt:
            return Candidates.unknown(self.props.doubt)
        default = self.vpc.map(lambda vpc: self.stack.view(NetworkAcl, vpc.resource))
        possible = [
            *(association.acl for association in associations.unsure),
            *(Candidates([acl]) for acl in listing.unsure),
        ]
        return _one_of([*possible, default], listing if associations.is_exact else associations)

    def is_public(self) -> bool:
        """Its table has an IPv4 route to an internet gateway."""
        return self.route_table.agree(lambda table: table.reaches_internet_gateway(4))

    def may_be_private(self) -> bool:
        return not or_else(self.is_public, False)

    def has_role(self, role: str) -> bool:
        """It has the role tag, with a value that the Load Balancer Controller accepts."""
        return self.tags.value(role) in ROLE_VALUES

    def is_declared_private(self) -> bool:
        """Its tags say that it is private: awsx's `SubnetType`, or the internal load balancer role alone."""
        return either(
            lambda: self.tags.value("SubnetType") in ("Private", "Isolated"),
            lambda: self.tags.has(INTERNAL_ROLE) and not self.tags.has(PUBLIC_ROLE),
        )

    def address_range(self) -> Cidr:
        """The IPv4 block, for judging traffic."""
        if cidr := self.block(4):
            return cidr
        raise Undecided(self.props.doubt_about("cidrBlock", None))


def _main_table(vpc: Vpc) -> Candidates[RouteTable]:
    associations = vpc.main_table_associations
    if sure := _declared_first(associations.sure):
        return _one_of([association.table for association in sure], associations)
    original = Candidates([vpc.stack.view(RouteTable, vpc.resource)])
    if vpc.resource.is_stub and vpc.hidden:
        return Candidates.unknown(vpc.hidden)
    return _one_of([*(association.table for association in associations.unsure), original], associations)


def _declared_first(entities: Iterable[E]) -> list[E]:
    """Those that a program declares, or else those read from AWS. The update will replace the latter."""
    found = list(entities)
    return [entity for entity in found if not entity.resource.is_observed] or found


def _one_of(options: list[Candidates[E]], why: Candidates[Entity]) -> Candidates[E]:
    """One of several possible tables or ACLs. `why` holds the associations that leave the choice open."""
    if len(options) == 1 and why.is_complete:
        return options[0]
    doubt = next((option.doubt for option in options if not option.is_complete), None) or why.doubt
    complete = all(option and option.is_complete for option in options) and (why.is_complete or bool(why.sure))
    return Candidates.one_of([entity for option in options for entity in option], doubt, complete=complete)
