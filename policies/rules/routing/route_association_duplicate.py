"""A subnet or a gateway is associated with two route tables.

Why: It can have only one, so the second association fails with `Resource.AlreadyAssociated`. An awsx VPC already
associates each of its subnets. The same pair given twice only warns.

Example:
    aws.ec2.RouteTableAssociation("nat", subnet_id=private.id, route_table_id=nat_table.id)
    aws.ec2.RouteTableAssociation("transit", subnet_id=private.id, route_table_id=transit_table.id)

Use instead:
    aws.ec2.RouteTableAssociation("nat", subnet_id=private.id, route_table_id=nat_table.id)
    aws.ec2.Route("transit", route_table_id=nat_table.id, destination_cidr_block="10.0.0.0/8", transit_gateway_id=hub)

Fix: Keep one association, and put all of the subnet's routes in that table. To move a deployed subnet to another
table, change `routeTableId` on the association that it has. Take a deployed twin out of the state with `pulumi state
delete`, because deleting it would undo the other one too.

Unconfirmed: Whether AWS accepts the same subnet and table twice.

Errors:
    Resource.AlreadyAssociated

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/VPC_Route_Tables.html
    https://github.com/hashicorp/terraform-provider-aws/issues/73
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/394
"""

from ...model import Candidates, Subnet, TableAssociation, listed, or_else
from ...model.network.gateway import AnyGateway
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-association-duplicate", Level.MANDATORY, __doc__)


@rule.check(TableAssociation)
def second_association(association: TableAssociation) -> Faults:
    def earlier_association(member: Subnet | AnyGateway) -> TableAssociation | None:
        first = association.first_among(member.table_associations)
        return None if first is association else first

    def has_other_table(rival: TableAssociation) -> bool:
        return or_else(lambda: association.table.excludes(rival.table), False)

    members: Candidates[Subnet | AnyGateway] = association.subnet or association.gateway
    if taken := members.certainly(earlier_association):
        differs = all(map(has_other_table, taken.answers))
        rival, path = taken.answers[0], "subnetId" if association.subnet else "gatewayId"
        yield violation(
            association,
            f"{association} is for {listed(taken.items, 'or')}, which already has a table by "
            f"{listed(taken.answers, 'or')}.",
            effect="AWS refuses the second with Resource.AlreadyAssociated."
            if differs
            else "If both name one table they share an id, and deleting either undoes the other.",
            fix=_fix(association, rival, differs=differs),
            certain=differs,
            path=path,
            edits=[Edit(it, path) for it in (association, *taken.answers) if it is association or not it.is_from_awsx],
        )


def _fix(association: TableAssociation, rival: TableAssociation, *, differs: bool) -> str:
    if association.exists and not differs:
        # Both stand for one association in AWS, which deleting either would remove.
        return "remove this one from the program, and from the state with pulumi state delete, so that the table stays"
    if rival.is_from_awsx:
        return "remove this one, and add the routes to the table that awsx made"
    if rival.exists:
        return f"remove this one. To change the table, change routeTableId on {rival}"
    return "remove one of them"
