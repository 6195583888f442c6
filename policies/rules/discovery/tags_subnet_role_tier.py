"""A subnet with no route to an internet gateway is tagged for internet-facing load balancers.

Why: The Load Balancer Controller trusts the tag and reads no routes, so a load balancer there times out in that
zone. A default route to a firewall, an appliance or a transit gateway passes.

Example:
    aws.ec2.Subnet("private", tags={"kubernetes.io/role/elb": "1"}, ...)

Use instead:
    aws.ec2.Subnet("private", tags={"kubernetes.io/role/internal-elb": "1"}, ...)

Fix: Tag private subnets `kubernetes.io/role/internal-elb`, and keep `kubernetes.io/role/elb` for public ones.

References:
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
    https://docs.aws.amazon.com/eks/latest/userguide/tag-subnets-auto.html
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/779
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1321
"""

from collections.abc import Collection

from ...model import Cluster, Entity, Match, RouteTable, Subnet, Via, Vpc, listed, passing
from ...model.core.tags import INTERNAL_ROLE, PUBLIC_ROLE
from ...model.network.target import BEYOND_VIEW
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-subnet-role-tier", Level.MANDATORY, __doc__)


def _is_unreachable(table: RouteTable) -> bool:
    if table.routes.any(lambda route: route.goes_to(Via.INTERNET)):
        return False
    default = table.default_route(4)
    return default is None or not default.goes_to(*BEYOND_VIEW)


def _mistagged(subnet: Subnet) -> Match[RouteTable, bool] | None:
    return subnet.route_table.certainly(_is_unreachable) if subnet.has_role(PUBLIC_ROLE) else None


def _fault(at: Entity, cause: str, subnets: Collection[Subnet], *, certain: bool = True) -> Fault:
    effect = "An internet-facing load balancer that is placed there times out."
    return violation(
        at,
        cause,
        effect=effect,
        fix=f"tag it {INTERNAL_ROLE} instead, or route it to an internet gateway",
        certain=certain,
        path="tags" if certain else "vpcConfig.subnetIds",
        kind="public-role-on-private-subnet",
        edits=[Edit(subnet, "tags") for subnet in subnets],
    )


@rule.check(Subnet)
def public_role_is_public(subnet: Subnet) -> Faults:
    if tables := _mistagged(subnet):
        cause = f"{subnet} has the tag {PUBLIC_ROLE}, and {tables} has no route to an internet gateway."
        yield _fault(subnet, cause, [subnet])


def _mistagged_outside(vpc: Vpc, origin: str) -> Collection[Subnet]:
    return passing((subnet for subnet in vpc.known_subnets.sure if subnet.resource.origin != origin), _mistagged)


@rule.check(Cluster)
def subnets_of_another_stack(cluster: Cluster) -> Faults:
    # The cluster itself deploys and works, so this only warns.
    for vpc in cluster.vpc.sure:
        if found := cluster.stack.remembered(_mistagged_outside, vpc, cluster.resource.origin):
            cause = f"The VPC of {cluster} has {PUBLIC_ROLE} on private {listed(found)}."
            yield _fault(cluster, cause, found, certain=False)
