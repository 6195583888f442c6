"""A route table is joined to a subnet or a gateway in another VPC.

Why: AWS refuses it: the two "belong to different networks". An internet gateway that is attached to no VPC
gives the same error.

Example:
    igw = aws.ec2.InternetGateway("igw", vpc_id=staging.id)
    aws.ec2.RouteTable("public", vpc_id=production.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": igw.id}])

Fix: Use a gateway and subnets of the table's own VPC. Reach another VPC by peering or a transit gateway.
"""

from typing import Protocol

from ...graph import Candidates, listed
from ...model import (
    EgressOnlyGateway,
    Interface,
    InternetGateway,
    MainTableAssociation,
    NatGateway,
    Peering,
    Route,
    RouteTable,
    TableAssociation,
    Via,
    Vpc,
    VpnGateway,
)
from ..rule import Faults, Level, Rule, violation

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


@rule.check(Route)
def target(route: Route) -> Faults:
    if route.goes_to(Via.PEERING):
        home = route.table.then(lambda table: table.vpc)
        if unrelated := route.target.entities(Peering).certainly(lambda peering: peering.vpcs.excludes(home)):
            cause = f"{route} points at {unrelated}, and neither end of it is {listed(home, 'or')}."
            yield violation(route, cause, effect=_EFFECT, fix="use a peering connection of the table's own VPC")
        return
    for via, target_class in _TARGETS.items():
        if route.goes_to(via):
            gateways = route.target.entities(target_class)
            if via is Via.INTERNET and (loose := gateways.certainly(lambda gateway: not gateway.vpc)):
                yield violation(
                    route,
                    f"{route} points at {loose}, which is attached to no VPC.",
                    effect=_EFFECT,
                    fix="set its vpcId",
                )
            elif pair := _mismatch(route.table, gateways):
                yield violation(
                    route, f"{route} leads from {pair}.", effect=_EFFECT, fix="use a target in the table's own VPC"
                )
