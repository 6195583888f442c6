"""A role tag has a value that the Load Balancer Controller and Auto Mode ignore.

Why: They match only `1` or the empty string, so `true` counts as no tag. `0` passes, as a deliberate opt-out.

Example:
    aws.ec2.Subnet("public", tags={"kubernetes.io/role/elb": "true"}, ...)

Use instead:
    aws.ec2.Subnet("public", tags={"kubernetes.io/role/elb": "1"}, ...)

Fix: Set the value to `1`.

Errors:
    couldn't auto-discover subnets: unable to resolve at least one subnet

References:
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
    https://docs.aws.amazon.com/eks/latest/userguide/tag-subnets-auto.html
"""

from functools import partial

from ...model import Subnet
from ...model.core.tags import INTERNAL_ROLE, PUBLIC_ROLE, ROLE_VALUES
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-subnet-role-value", Level.ADVISORY, __doc__)


def _accepted_value(subnet: Subnet, role: str) -> Faults:
    if (value := subnet.tags.value(role)) not in (None, "0", *ROLE_VALUES):
        yield violation(
            subnet,
            f'{subnet} has the tag {role} with the value "{value}".',
            effect="The Load Balancer Controller and Auto Mode treat the subnet as untagged.",
            fix="set the value to 1",
            path="tags",
            kind="ignored-value",
            detail=role,
        )


rule.check(Subnet)(partial(_accepted_value, role=PUBLIC_ROLE))
rule.check(Subnet)(partial(_accepted_value, role=INTERNAL_ROLE))
