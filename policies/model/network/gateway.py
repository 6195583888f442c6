"""Gateways, interfaces and the other things that a route can point at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...graph import HIDDEN, PENDING, Candidates, Undecided, known, or_else
from .. import network
from ..cidr import CidrField
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once, refers, text
from .route import Route
from .subnet import Subnet
from .target import Via
from .vpc import Vpc

if TYPE_CHECKING:
    from ..core.stack import Stack


class AnyGateway(Entity):
    """An internet or VPN gateway. Its VPC is given on it, or by an attachment."""

    label = "gateway"
    KIND = kinds.ANY_GATEWAY
    table_associations: Attached[network.TableAssociation] = Attached(
        lambda: network.TableAssociation, lambda it: it.gateway
    )
    attachments: Attached[GatewayAttachment] = Attached(lambda: GatewayAttachment, lambda it: it.gateway)

    @refers
    def vpc(self) -> Candidates[Vpc]:
        if declared := self.refer(Vpc, self.props, "vpcId"):
            return declared
        attached = self.attachments.then(lambda attachment: attachment.vpc)
        return attached or (self.refer(Vpc, self.resource.outputs, "vpcId") if self.exists else attached)


class InternetGateway(AnyGateway):
    """An `ec2.InternetGateway`."""

    label = "internet gateway"
    TYPES = (tokens.INTERNET_GATEWAY,)
    KIND = kinds.INTERNET_GATEWAY


class VpnGateway(AnyGateway):
    """An `ec2.VpnGateway`, which AWS calls a virtual private gateway."""

    label = "VPN gateway"
    TYPES = (tokens.VPN_GATEWAY,)
    KIND = kinds.VPN_GATEWAY


class GatewayAttachment(Entity):
    """Attaches an internet or VPN gateway that has no `vpcId` of its own to a VPC."""

    label = "attachment"
    TYPES = (tokens.INTERNET_GATEWAY_ATTACHMENT, tokens.VPN_GATEWAY_ATTACHMENT)
    vpc = Link(Vpc, "vpcId")

    @refers
    def gateway(self) -> Candidates[AnyGateway]:
        key = "vpnGatewayId" if self.resource.type == tokens.VPN_GATEWAY_ATTACHMENT else "internetGatewayId"
        return self.refer(AnyGateway, self.props, key)


class EgressOnlyGateway(Entity):
    """An `ec2.EgressOnlyInternetGateway`: the way out for IPv6 that lets nothing in."""

    label = "egress-only gateway"
    TYPES = (tokens.EGRESS_ONLY_GATEWAY,)
    KIND = kinds.EGRESS_ONLY_GATEWAY
    vpc = Link(Vpc, "vpcId")


class Eip(Entity):
    """An Elastic IP, with the instance, interface or NAT gateways that use it."""

    label = "Elastic IP"
    TYPES = (tokens.EIP,)
    KIND = kinds.EIP
    interface: Link[Interface] = Link(lambda: Interface, "instance", "networkInterface")
    nat_gateways: Attached[NatGateway] = Attached(lambda: NatGateway, lambda it: it.eips)

    @property
    def interface_key(self) -> str:
        """The property that attaches it to `interface`."""
        return "instance" if self.props.may_be_set("instance") else "networkInterface"

    @property
    def address(self) -> str | None:
        return self.resource.outputs.text("publicIp")


class EipAssociation(Entity):
    """An `ec2.EipAssociation`, which gives an Elastic IP to an instance or a network interface."""

    TYPES = (tokens.EIP_ASSOCIATION,)
    interface: Link[Interface] = Link(lambda: Interface, "instanceId", "networkInterfaceId")


class InterfaceGroup(Entity):
    """An `ec2.NetworkInterfaceSecurityGroupAttachment`, which adds a security group to a network interface."""

    TYPES = (tokens.INTERFACE_GROUP,)
    interface: Link[Interface] = Link(lambda: Interface, "networkInterfaceId")
    group: Link[network.SecurityGroup] = Link(lambda: network.SecurityGroup, "securityGroupId")


class NatGateway(Entity):
    """An `ec2.NatGateway`: public or private, and zonal or regional."""

    label = "NAT gateway"
    TYPES = (tokens.NAT_GATEWAY,)
    KIND = kinds.NAT_GATEWAY
    subnet = Link(Subnet, "subnetId")
    eip = Link(Eip, "allocationId")
    _secondary_eips = Link(Eip, "secondaryAllocationIds")
    _connectivity = text("connectivityType")
    _availability = text("availabilityMode")

    @property
    def is_private(self) -> bool:
        return self._connectivity == "private"

    @property
    def is_regional(self) -> bool:
        """It has no subnet, and AWS gives it a table of its own."""
        return self._availability == "regional"

    @once
    def vpc(self) -> Candidates[Vpc]:
        return self.subnet.then(lambda subnet: subnet.vpc) or self.refer(Vpc, self.props, "vpcId")

    @property
    def address(self) -> str | None:
        return self.resource.outputs.text("publicIp") or self.eip.one().address

    def lacks(self, key: str) -> bool:
        """The input is certainly not set."""
        return not self.props.may_be_set(key)

    def sets(self, key: str) -> bool:
        """`subnetId` or `allocationId` is set. An unknown counts if it comes from a subnet or an Elastic IP."""
        return bool(list(self.subnet if key == "subnetId" else self.eip)) or self.props.is_set(key)

    @once
    def eips(self) -> Candidates[Eip]:
        """Its primary and secondary Elastic IPs."""
        return Candidates.union([self.eip, self._secondary_eips])

    @property
    def is_default_target(self) -> bool:
        """Some route table sends 0.0.0.0/0 to it."""
        is_certain = self.stack.shared(_default_targets).get(self)
        if is_certain is False:
            raise Undecided(PENDING.doubt(f"which routes lead to {self.resource}"))
        return bool(is_certain)


def _default_targets(stack: Stack) -> dict[NatGateway, bool]:
    """The NAT gateways that default routes may lead to, and whether one certainly does."""
    found: dict[NatGateway, bool] = {}
    routes = known(stack.all(Route), lambda route: route.is_default(4) and route.goes_to(Via.NAT))
    for gateways in {route.target.entities(NatGateway) for route, is_default in routes if is_default}:
        found |= {gateway: False for gateway in gateways.unsure if gateway not in found}
        found |= dict.fromkeys(gateways.sure, True)
    return found


class Interface(Entity):
    """A network interface. An instance or a NAT gateway can be viewed as one too, for its primary interface."""

    label = "network interface"
    TYPES = (tokens.INTERFACE,)
    KIND = kinds.INTERFACE
    subnet = Link(Subnet, "subnetId")
    _eips: Attached[Eip] = Attached(lambda: Eip, lambda it: it.interface)
    _eip_associations: Attached[EipAssociation] = Attached(lambda: EipAssociation, lambda it: it.interface)
    group_attachments: Attached[InterfaceGroup] = Attached(lambda: InterfaceGroup, lambda it: it.interface)

    @once
    def vpc(self) -> Candidates[Vpc]:
        return self.subnet.then(lambda subnet: subnet.vpc)

    @classmethod
    def forwarders(cls, stack: Stack) -> list[Interface]:
        """The instances and interfaces that have `sourceDestCheck` off, as a NAT instance must."""
        resources = stack.graph.of_type(tokens.INTERFACE, tokens.INSTANCE)
        checks = known(resources, lambda resource: resource.inputs.flag("sourceDestCheck"))
        return [stack.view(cls, resource) for resource, is_checked in checks if not is_checked]

    @property
    def drops_forwarded_traffic(self) -> bool:
        """It is an instance with `sourceDestCheck` on, and no user data that could turn that off."""
        if self.resource.type != tokens.INSTANCE or self.props.flag("sourceDestCheck") is False:
            return False
        others = ("userData", "userDataBase64", "launchTemplate", "networkInterfaces", "primaryNetworkInterface")
        return not self.resource.ignores("sourceDestCheck") and not any(map(self.props.may_be_set, others))

    @property
    def has_elastic_ip(self) -> bool:
        return Candidates[Entity].union([self._eips, self._eip_associations]).any(bool)


class Firewall(Entity):
    """A Network Firewall. Routes lead to its endpoints, one in each of `subnets`."""

    label = "firewall"
    TYPES = (tokens.FIREWALL,)
    KIND = kinds.FIREWALL
    vpc = Link(Vpc, "vpcId")

    @refers
    def subnets(self) -> Candidates[Subnet]:
        return Candidates.union(
            self.refer(Subnet, mapping, "subnetId") for mapping in self.props.blocks("subnetMappings")
        )


class TransitGateway(Entity):
    """An `ec2transitgateway.TransitGateway`."""

    label = "transit gateway"
    TYPES = (tokens.TRANSIT_GATEWAY,)
    KIND = kinds.TRANSIT_GATEWAY

    @once
    def subnets(self) -> Candidates[Subnet]:
        """The subnets of the attachments that its static default routes lead to. Unknown if one is out of view."""
        routes = [route for route in self.stack.all(TransitRoute) if or_else(lambda: route.is_default, True)]  # noqa: B023
        attachments = Candidates.union(route.attachment for route in routes)
        mine = [
            attachment for attachment in attachments if self in attachment.gateway or not attachment.gateway.is_complete
        ]
        if not attachments.is_complete or not mine:
            return Candidates.unknown(HIDDEN.doubt(f"where {self.resource} sends traffic"))
        return Candidates.union(attachment.subnets for attachment in mine)


class TransitAttachment(Entity):
    """Joins a VPC to a transit gateway, which can be reached only from the zones of `subnets`."""

    label = "transit gateway attachment"
    TYPES = (tokens.TRANSIT_ATTACHMENT,)
    KIND = kinds.TRANSIT_ATTACHMENT
    vpc = Link(Vpc, "vpcId")
    gateway = Link(TransitGateway, "transitGatewayId")
    subnets = Link(Subnet, "subnetIds")


class TransitAccepter(Entity):
    """Accepts an attachment that another account made to this one's transit gateway."""

    TYPES = (tokens.TRANSIT_ATTACHMENT_ACCEPTER,)


class TransitRoute(Entity):
    """A static route in a transit gateway's own route table."""

    TYPES = (tokens.TRANSIT_ROUTE,)
    attachment = Link(TransitAttachment, "transitGatewayAttachmentId")

    @property
    def is_default(self) -> bool:
        cidr = CidrField(self.props, "destinationCidrBlock", None).value()
        return cidr is not None and cidr.version == 4 and cidr.prefix <= 1
