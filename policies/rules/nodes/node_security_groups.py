"""Security groups cut nodes off from the control plane, from a VPC endpoint or from each other.

Why: The provider removes AWS's default outbound rule, so a group with no egress rule allows nothing. With the
private endpoint on, the control plane must admit port 443 from the nodes, and so must each VPC endpoint with private
DNS. Other closed ports only warn, since the nodes still join: 53 between any two node groups, as CoreDNS may run on
either, and from the control plane 10250 and the webhook port of each controller that the stack installs.

Example:
    group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id)
    aws.ec2.LaunchTemplate("nodes", vpc_security_group_ids=[group.id])

Use instead:
    group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id)
    aws.ec2.LaunchTemplate("nodes", vpc_security_group_ids=[group.id, cluster.vpc_config.cluster_security_group_id])

Fix: Add the cluster's own security group to the template's list, or add the rule that the finding names.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster
    failed calling webhook
    context deadline exceeded

References:
    https://docs.aws.amazon.com/eks/latest/userguide/sec-group-reqs.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3113
    https://github.com/pulumi/pulumi-eks/issues/1365
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2460
    https://github.com/kubernetes/ingress-nginx/issues/5401
    https://github.com/istio/istio/issues/36955
"""

from collections import defaultdict

from ...model import Launch, NodePool, listed
from ...model.reach import (
    ClosedPort,
    closed_control_plane,
    closed_endpoint,
    closed_outbound,
    closed_ports_of,
    names_of,
    reports_for,
    security_groups_setting,
)
from ..fault import Edit, Faults, warning
from ..rule import Level, Rule
from ._obstacles import blocked_nodes

rule = Rule("node-security-groups", Level.MANDATORY, __doc__)

_CAUSE = "{pool} {obstacle}."


@rule.check_launches(NodePool)
def https_out(launch: Launch) -> Faults:
    return blocked_nodes(launch, closed_outbound, _CAUSE)


@rule.check_launches(NodePool)
def https_into_control_plane(launch: Launch) -> Faults:
    return blocked_nodes(launch, closed_control_plane, _CAUSE)


@rule.check_launches(NodePool)
def https_into_endpoints(launch: Launch) -> Faults:
    return blocked_nodes(launch, closed_endpoint, _CAUSE)


def _traffic(ports: list[ClosedPort]) -> str:
    """`TCP 9443 and 10250 from the control plane, or TCP and UDP 53 from the other nodes`."""
    by_peer: dict[str, list[ClosedPort]] = defaultdict(list)
    for it in ports:
        by_peer[f"{'from' if it.direction == 'ingress' else 'out to'} {it.peer}"].append(it)
    return ", or ".join(
        f"{listed(sorted({it.protocol.upper() for it in same}))} {listed(sorted({it.port for it in same}))} {peer}"
        for peer, same in by_peer.items()
    )


@rule.check(NodePool)
def closed_ports(pool: NodePool) -> Faults:
    for groups, ports, launches, pools, is_between_groups in closed_ports_of(pool):
        if not reports_for(pool, pools):
            continue
        numbers = sorted({f"{'out-' * (it.direction == 'egress')}{it.protocol}/{it.port}" for it in ports})
        directions = dict.fromkeys(it.direction for it in ports)
        yield warning(
            groups[0] if len(pools) > len(groups) == 1 else pool,
            f"{listed(pools)} {'have' if len(pools) > 1 else 'has'} {listed(groups)}, with no rule that allows "
            f"{_traffic(ports)}.",
            effect=f"The nodes join, but {listed(dict.fromkeys(it.failure for it in ports))}.",
            fix="add the cluster security group to the nodes, or allow that traffic",
            kind="dns-between-groups" if is_between_groups else "closed-ports",
            detail=f"{pool.cluster.one().resource.name}:{names_of(groups)}:{','.join(numbers)}",
            edits=[
                *(Edit(group, direction) for group in groups for direction in directions),
                *(Edit(*place) for place in dict.fromkeys(map(security_groups_setting, launches))),
            ],
        )
