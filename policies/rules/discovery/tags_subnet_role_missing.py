"""No subnet in a cluster's VPC has a load balancer role tag.

Why: The Load Balancer Controller before 2.12.1 then fails with "unable to resolve at least one subnet". Later
versions guess from route tables, and may pick subnets that were not meant for it. A stack whose Kubernetes
objects name their subnets, or need no load balancer, passes.

Example:
    aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24", tags={"Name": "public"})

Fix: Tag public subnets `kubernetes.io/role/elb` and private ones `kubernetes.io/role/internal-elb`, with the
value `1`.
"""

from ...model import Cluster, Vpc, Workloads
from ...model.core.tags import INTERNAL_ROLE, PUBLIC_ROLE
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-subnet-role-missing", Level.ADVISORY, __doc__)


def _has_role_tags(vpc: Vpc) -> bool:
    return vpc.subnets.any(lambda subnet: subnet.tags.has(PUBLIC_ROLE) or subnet.tags.has(INTERNAL_ROLE))


@rule.check(Cluster)
def some_role(cluster: Cluster) -> Faults:
    vpc = cluster.vpc.one()
    if cluster.stack.remembered(_has_role_tags, vpc):
        return
    workloads = Workloads.of(cluster.stack)
    if not workloads.name_their_subnets and not workloads.need_no_load_balancer:
        yield violation(
            vpc,
            f"{vpc} holds a cluster, and none of its subnets has a load balancer role tag.",
            effect="The Load Balancer Controller finds no subnets before version 2.12.1, and guesses "
            "from routes after it.",
            fix=f"tag public subnets {PUBLIC_ROLE} and private ones {INTERNAL_ROLE}, with the value 1",
            kind="no-role-tags",
            edits=[Edit(subnet, "tags") for subnet in vpc.subnets.sure],
        )
