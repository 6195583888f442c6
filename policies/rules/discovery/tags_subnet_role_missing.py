"""No subnet in a cluster's VPC has the role tag that its load balancers need.

Why: Auto Mode, and the Load Balancer Controller before 2.12.1, find subnets by these tags alone. An Ingress or a
Service in the stack shows which tag is needed, by its scheme. The rule blocks where one of those two controllers would
find no subnet for it in a new VPC. Otherwise it warns: later versions guess from route tables, and may pick subnets
that were not meant for them. A stack whose Kubernetes objects name their subnets, or need no load balancer, passes.

Example:
    aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24")

Use instead:
    aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24", tags={"kubernetes.io/role/elb": "1"})

Fix: Tag public subnets `kubernetes.io/role/elb` and private ones `kubernetes.io/role/internal-elb`, with the value `1`.

Errors:
    couldn't auto-discover subnets: unable to resolve at least one subnet

References:
    https://docs.aws.amazon.com/eks/latest/userguide/tag-subnets-auto.html
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
    https://github.com/pulumi/pulumi-eks/issues/415
"""

from ...model import Cluster, Stack, Subnet, Vpc, Workloads, any_of, known
from ...model.core.novelty import is_new
from ...model.core.tags import INTERNAL_ROLE, PUBLIC_ROLE
from ...model.eks.load_balancers import LoadBalancerRequest, may_be_tagged_later
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("tags-subnet-role-missing", Level.MANDATORY, __doc__)


def _has_role(vpc: Vpc, role: str) -> bool:
    return vpc.subnets.any(lambda subnet: subnet.has_role(role))


def _has_role_key(vpc: Vpc, role: str) -> bool:
    return vpc.subnets.any(lambda subnet: subnet.tags.has(role))


def _tier(vpc: Vpc, role: str) -> list[Subnet]:
    """The subnets that the role belongs on."""
    return [subnet for subnet in vpc.subnets.sure if subnet.may_be_private() == (role == INTERNAL_ROLE)]


@rule.check(LoadBalancerRequest)
def needed_role(request: LoadBalancerRequest) -> Faults:
    if not (controller := request.controller) or not (role := request.role):
        return
    vpc, remembered = request.cluster.one().vpc.one(), request.stack.remembered
    # Where the controller can do without the tag, a wrong value is left to tags-subnet-role-value.
    if remembered(_has_role if controller.needs_role_tags else _has_role_key, vpc, role):
        return
    scheme, tier = ("an internet-facing", "public") if role == PUBLIC_ROLE else ("an internal", "private")
    yield violation(
        request,
        f"{request} asks for {scheme} load balancer, and no subnet of {vpc} has the tag {role} with the value 1.",
        effect=f"{controller.name} finds no subnets, and creates no load balancer."
        if controller.needs_role_tags
        else "The Load Balancer Controller finds no subnets before version 2.12.1, and guesses from routes after it.",
        fix=f"put that tag on the {tier} subnets",
        certain=controller.needs_role_tags and is_new(vpc) and not may_be_tagged_later(vpc),
        detail=role,
        edits=[Edit(subnet, "tags") for subnet in remembered(_tier, vpc, role)],
    )


def _clusters_with_requests(stack: Stack) -> set[Cluster]:
    requests = known(stack.own(LoadBalancerRequest), lambda it: it.cluster.one() if it.controller and it.role else None)
    return {cluster for _, cluster in requests}


@rule.check(Cluster)
def no_role_tags(cluster: Cluster) -> Faults:
    vpc, stack = cluster.vpc.one(), cluster.stack
    if any_of((PUBLIC_ROLE, INTERNAL_ROLE), lambda role: stack.remembered(_has_role_key, vpc, role)):
        return
    workloads = Workloads.of(stack)
    if (
        workloads.name_their_subnets
        or workloads.need_no_load_balancer
        or cluster in stack.shared(_clusters_with_requests)
    ):
        return
    yield warning(
        vpc,
        f"{vpc} holds a cluster, and none of its subnets has a load balancer role tag.",
        effect="Auto Mode and the Load Balancer Controller before 2.12.1 find no subnets. Later versions guess "
        "from routes.",
        fix=f"tag public subnets {PUBLIC_ROLE} and private ones {INTERNAL_ROLE}, with the value 1",
        edits=[Edit(subnet, "tags") for subnet in vpc.subnets.sure],
    )
