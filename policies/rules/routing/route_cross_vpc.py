"""A route table is joined to a subnet or a gateway in another VPC.

Why: AWS refuses it: the two "belong to different networks". An internet gateway that is attached to no VPC
gives the same error.

Example:
    igw = aws.ec2.InternetGateway("igw", vpc_id=staging.id)
    aws.ec2.RouteTable("public", vpc_id=production.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": igw.id}])

Fix: Use a gateway and subnets of the table's own VPC. Reach another VPC by peering or a transit gateway.
"""

from typing import Protocol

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
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("route-cross-vpc", Level.MANDATORY, __doc__)

_EFFECT = "AWS refuses it, because they belong to different networks."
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
def associated_member(association: TableAssociation) -> Faults:
    if pair := _mismatch(association.table, association.subnet or association.gateway):
        yield violation(association, f"{association} joins {pair}.", effect=_EFFECT, fix="use a table of the same VPC")


@rule.check(MainTableAssociation)
def main_table(association: MainTableAssociation) -> Faults:
    if foreign := association.table.certainly(lambda table: table.vpc.excludes(association.vpc)):
        homes = listed(foreign.items[0].vpc, "or"), listed(association.vpc, "or")
        cause = f"{association} makes {foreign} of {homes[0]} the main table of {homes[1]}."
        yield violation(association, cause, effect=_EFFECT, fix="use a table of the same VPC")


def _wrong_target(target: Target) -> tuple[str, str] | None:
    """What is wrong with a route to it, and the fix."""
    tables = target.route.table
    if target.is_a(Via.PEERING):
        home = tables.then(lambda table: table.vpc)
        if unrelated := target.entities(Peering).certainly(lambda peering: peering.vpcs.excludes(home)):
            problem = f"points at {unrelated}, and neither end of it is {listed(home, 'or')}"
            return problem, "use a peering connection of the table's own VPC"
    for via, target_class in _TARGETS.items():
        if target.is_a(via):
            gateways = target.entities(target_class)
            if via is Via.INTERNET and (loose := gateways.certainly(lambda gateway: not gateway.vpc)):
                return f"points at {loose}, which is attached to no VPC", "set its vpcId"
            if pair := _mismatch(tables, gateways):
                return f"leads from {pair}", "use a target in the table's own VPC"
    return None


@rule.check(Route)
def target_in_vpc(route: Route) -> Faults:
    # While their targets are unknown, a table's inline routes all share one.
    if wrong := route.stack.remembered(_wrong_target, route.target):
        problem, fix = wrong
        yield violation(route, f"{route} {problem}.", effect=_EFFECT, fix=fix)
