"""A security group is given one permission twice, or a rule or a description that EC2 refuses.

Why: EC2 keeps one permission for each direction, protocol, port range and peer, whatever its description, and refuses
a second. The cluster security group that EKS makes starts with two: all traffic from itself, and all traffic out.
pulumi-eks adds rules of its own. EC2 also refuses a TCP or UDP rule with no ports, and characters such as `'` and `>`
in a group's description.

Example:
    for name in ("ssm", "logs"):
        aws.vpc.SecurityGroupEgressRule(name, security_group_id=group.id, ip_protocol="tcp", from_port=443,
                                        to_port=443, cidr_ipv4="0.0.0.0/0")

Use instead:
    aws.vpc.SecurityGroupEgressRule("https", security_group_id=group.id, ip_protocol="tcp", from_port=443,
                                    to_port=443, cidr_ipv4="0.0.0.0/0")

Fix: Declare each permission once.

Errors:
    InvalidPermission.Duplicate
    A duplicate Security Group rule was found
    Invalid security group description

References:
    https://docs.aws.amazon.com/eks/latest/userguide/sec-group-reqs.html
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_IpPermission.html
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateSecurityGroup.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3264
"""

from string import ascii_letters, digits

from ...model import GroupRule, SecurityGroup, like, listed
from ...model.network.permission import duplicates_in, rests_on_a_guess
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("security-group-duplicate-rule", Level.MANDATORY, __doc__)

_PUNCTUATION = "._-:/()#,@[]+=&;{}!$*"
_ALLOWED = frozenset(f"{ascii_letters}{digits} {_PUNCTUATION}")


@rule.check(GroupRule)
def duplicate_permission(second: GroupRule) -> Faults:
    for group, first, permissions in duplicates_in(second):
        is_new = not (second.exists and (first or group).exists)
        # Someone may have removed AWS's own rule since, and an import records each rule inline as well.
        if not is_new and (first is None or first.holder):
            continue
        is_there = not rests_on_a_guess(first) if first else not group.exists
        source = "AWS" if first is None else f"its own {first.direction}" if first.holder else first
        yield violation(
            second,
            f"{second} allows {listed(permissions)} on {group}, which has that already from {source}.",
            effect="EC2 refuses it with InvalidPermission.Duplicate."
            if is_new
            else "Deleting either one removes the permission.",
            fix="remove the permission from one of the two" if first else "remove the rule",
            certain=is_new and is_there and not rests_on_a_guess(second),
            detail=first.resource.name if first else "",
            edits=[Edit(second), *([Edit(first, (first.direction or "") if first.holder else "")] if first else [])],
        )


@rule.check(GroupRule, local=True)
def missing_ports(entry: GroupRule) -> Faults:
    if entry.lacks_ports:
        yield violation(
            entry,
            f"{entry} is for TCP or UDP, and does not set both fromPort and toPort.",
            effect="EC2 refuses it.",
            fix="set both. All ports are 0 to 65535",
            path="fromPort",
        )


@rule.check(SecurityGroup)
def description_characters(group: SecurityGroup) -> Faults:
    if refused := sorted(set(group.description or "") - _ALLOWED):
        yield violation(
            group,
            f"The description of {group} has {like(group.description, ' '.join(map(repr, refused)))}.",
            effect="EC2 refuses to create a group with that description.",
            fix=f"use only ASCII letters, digits, spaces and {_PUNCTUATION} there",
            certain=not group.exists,
            path="description",
        )
