"""A load balancer role is tagged in one zone only.

Why: An Application Load Balancer needs subnets in two zones, and one tagged subnet turns off the controller's
fallback to route tables. Local Zones, Outposts, and stacks that show only Network Load Balancers pass.

Example:
    aws.ec2.Subnet("public-a", availability_zone="us-west-2a", tags={"kubernetes.io/role/elb": "1"}, ...)
    aws.ec2.Subnet("public-b", availability_zone="us-west-2b", ...)

Use instead:
    aws.ec2.Subnet("public-a", availability_zone="us-west-2a", tags={"kubernetes.io/role/elb": "1"}, ...)
    aws.ec2.Subnet("public-b", availability_zone="us-west-2b", tags={"kubernetes.io/role/elb": "1"}, ...)

Fix: Tag a subnet of that tier in a second zone.

Errors:
    subnets count less than minimal required count: 1 < 2

References:
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
"""

from ...model import Candidates, Cluster, Entity, Subnet, Vpc, Workloads, listed
from ...model.core.tags import INTERNAL_ROLE, PUBLIC_ROLE, ROLE_VALUES
from ...model.network.zone import distinct_zones, require_one_zone
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-subnet-zones", Level.ADVISORY, __doc__)


def _in_two_zones(vpc: Vpc, subject: Entity) -> Faults:
    for role in (PUBLIC_ROLE, INTERNAL_ROLE):
        # A wrong value is tags-subnet-role-value's to report.
        tagged = [subnet for subnet in vpc.subnets.exactly() if subnet.tags.value(role) not in (None, "0")]
        if len(distinct_zones(tagged)) > 1 or not any(subnet.tags.value(role) in ROLE_VALUES for subnet in tagged):
            continue
        require_one_zone(Candidates(tagged))
        workloads = Workloads.of(vpc.stack)
        if (
            _is_exempt(tagged[0])
            or workloads.use_only_network_load_balancers
            or workloads.mention("albsinglesubnet=true")
        ):
            continue
        yield violation(
            next((subnet for subnet in tagged if subnet.is_own), subject),
            f"In {vpc}, the tag {role} is only on {listed(tagged)}, in one zone.",
            effect='An Application Load Balancer fails with "subnets count less than minimal required count".',
            fix="tag a subnet in a second zone",
            path="tags",
            kind="role-in-one-zone",
            detail=role,
            edits=[Edit(subnet, "availabilityZone") for subnet in tagged],
        )


def _is_exempt(subnet: Subnet) -> bool:
    return subnet.is_on_outpost or any(zone.is_edge for zone in distinct_zones([subnet]))


@rule.check(Vpc)
def own_vpc(vpc: Vpc) -> Faults:
    return _in_two_zones(vpc, vpc)


@rule.check(Cluster)
def vpc_of_another_stack(cluster: Cluster) -> Faults:
    if not (vpc := cluster.vpc.one()).is_own:
        yield from _in_two_zones(vpc, cluster)
