"""Security groups cut nodes off from the control plane or from a VPC endpoint.

Why: The provider removes AWS's default outbound rule, so a group with no egress rule allows nothing. With the
private endpoint on, the control plane must admit port 443 from the nodes, and so must each endpoint that takes
over a service's name. A closed port 10250 or 53 only warns: the nodes still join.

Example:
    group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id)
    aws.ec2.LaunchTemplate("nodes", vpc_security_group_ids=[group.id])

Fix: Add the cluster's own security group to the template's list, or add the rule that the finding names.
"""

from functools import partial

from ...model import NodePool
from ...model.reach import group_obstacles
from ..rule import Level, Rule
from ._obstacles import blocked_nodes

rule = Rule("node-security-groups", Level.MANDATORY, __doc__)

for find in group_obstacles:
    rule.check_launches(NodePool)(partial(blocked_nodes, find=find, cause="{pool} {obstacle}."))
