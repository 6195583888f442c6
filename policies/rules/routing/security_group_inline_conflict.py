"""A security group has inline rules and separate rules for the same direction.

Why: Inline `ingress` or `egress`, even an empty list, makes the provider remove every other rule of that
direction. The two forms overwrite each other, and the diff never goes away.

Example:
    group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id, ingress=[])
    aws.vpc.SecurityGroupIngressRule("kubelet", security_group_id=group.id, ip_protocol="tcp", ...)

Use instead:
    group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id)
    aws.vpc.SecurityGroupIngressRule("kubelet", security_group_id=group.id, ip_protocol="tcp", ...)

Fix: Use one form for each direction of a group.

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/securitygroup/
"""

from ...model import GroupRule, SecurityGroup, listed
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("security-group-inline-conflict", Level.ADVISORY, __doc__)


def _conflict(group: SecurityGroup, direction: str, rules: list[GroupRule]) -> Fault:
    fix = f"leave {direction} off the group and use separate rules for all of it, or move them inline"
    if group.exists:
        fix += (
            ". A rule that AWS already has cannot be created again, so import each one that you move out. "
            f"Or keep both forms, and put {direction} in the group's ignoreChanges"
        )
    return violation(
        group,
        f"{group} sets {direction} inline, and is also given {listed(rules)}.",
        effect="Each update overwrites the other's rules, so traffic comes and goes.",
        fix=fix,
        path=direction,
        kind="inline-and-separate",
        edits=[Edit(group, direction), *map(Edit, rules)],
    )


@rule.check(SecurityGroup)
def own_group(group: SecurityGroup) -> Faults:
    if clashing := group.separate_rules.certainly(lambda it: it.direction and group.manages(it.direction)):
        for direction in ("ingress", "egress"):
            if rules := [separate for separate in clashing.items if separate.direction == direction]:
                yield _conflict(group, direction, rules)


@rule.check(GroupRule)
def group_of_another_stack(separate: GroupRule) -> Faults:
    for group in separate.separate_group.sure:
        if not group.is_own and separate.direction and group.manages(separate.direction):
            yield _conflict(group, separate.direction, [separate])
