"""A route table is joined to a subnet or a gateway in another VPC.

Why: AWS refuses it: the two "belong to different networks". An internet gateway that is attached to no VPC gives the
same error.

Example:
    igw = aws.ec2.InternetGateway("igw", vpc_id=staging.id)
    aws.ec2.RouteTable("public", vpc_id=production.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": igw.id}])

Use instead:
    igw = aws.ec2.InternetGateway("igw", vpc_id=production.id)
    aws.ec2.RouteTable("public", vpc_id=production.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": igw.id}])

Fix: Use a gateway and subnets of the table's own VPC. Reach another VPC by peering or a transit gateway.

Errors:
    belong to different networks

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_AssociateRouteTable.html
    https://github.com/giantswarm/aws-operator/issues/632
"""

from typing import NamedTuple, Protocol

from ...model import (
    Candidates,
    EgressOnlyGateway,
    Interface,
    InternetGateway,
    MainTableAssociation,
    NatGateway,
    Peering,
    Route,
    RouteTable,
    TableAssociation,
    Target,
    Via,
    Vpc,
    VpnGateway,
    listed,
)
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-cross-vpc", Level.MANDATORY, __doc__)

_EFFECT = "AWS refuses it, because they belong to different networks."
_SAME_VPC = "use a table of the same VPC"
_TARGETS: dict[Via, type[InternetGateway | VpnGateway | NatGateway | EgressOnlyGateway | Interface]] = {
    Via.INTERNET: InternetGateway,
    Via.VPN: VpnGateway,
    Via.NAT: NatGateway,
    Via.EGRESS_ONLY: EgressOnlyGateway,
    Via.INTERFACE: Interface,
}


class _InVpc(Protocol):
    @property
    def vpc(self) -> Candidates[Vpc]: ...


def _mismatch(tables: Candidates[RouteTable], members: Candidates[_InVpc]) -> str | None:
    home = tables.then(lambda table: table.vpc)
    if strangers := members.certainly(lambda member: member.vpc and member.vpc.excludes(home)):
        return (
            f"{listed(tables, 'or')} of {listed(home, 'or')} to {strangers} of {listed(strangers.items[0].vpc, 'or')}"
        )
    return None


@rule.check(TableAssociation)
def foreign_association(association: TableAssociation) -> Faults:
    if pair := _mismatch(association.table, association.subnet or association.gateway):
        yield violation(association, f"{association} joins {pair}.", effect=_EFFECT, fix=_SAME_VPC, path="routeTableId")


@rule.check(MainTableAssociation)
def foreign_main_table(association: MainTableAssociation) -> Faults:
    if foreign := association.table.certainly(lambda table: table.vpc.excludes(association.vpc)):
        homes = listed(foreign.items[0].vpc, "or"), listed(association.vpc, "or")
        cause = f"{association} makes {foreign} of {homes[0]} the main table of {homes[1]}."
        yield violation(association, cause, effect=_EFFECT, fix=_SAME_VPC, path="routeTableId")


class _Problem(NamedTuple):
    kind: str
    cause: str
    fix: str
    edits: tuple[Edit, ...] = ()


def _wrong_target(target: Target) -> _Problem | None:
    tables = target.route.table
    if target.is_a(Via.PEERING):
        home = tables.then(lambda table: table.vpc)
        if unrelated := target.entities(Peering).certainly(lambda peering: peering.vpcs.excludes(home)):
            problem = f"points at {unrelated}, and neither end of it is {listed(home, 'or')}"
            return _Problem("foreign-peering", problem, "use a peering connection of the table's own VPC")
    for via, target_class in _TARGETS.items():
        if target.is_a(via):
            gateways = target.entities(target_class)
            if via is Via.INTERNET and (loose := gateways.certainly(lambda gateway: not gateway.vpc)):
                problem = f"points at {loose}, which is attached to no VPC"
                edits = tuple(Edit(gateway, "vpcId") for gateway in loose.items)
                return _Problem("unattached-gateway", problem, "set its vpcId", edits)
            if pair := _mismatch(tables, gateways):
                return _Problem("foreign-target", f"leads from {pair}", "use a target in the table's own VPC")
    return None


@rule.check(Route)
def target_in_vpc(route: Route) -> Faults:
    # While their targets are unknown, a table's inline routes all share one.
    if wrong := route.stack.remembered(_wrong_target, route.target):
        cause, path = f"{route} {wrong.cause}.", route.target.field
        yield violation(route, cause, effect=_EFFECT, fix=wrong.fix, path=path, kind=wrong.kind, edits=wrong.edits)
