"""An address block is malformed, has host bits, is the wrong size, or is of the wrong family for its field.

Why: The provider or AWS refuses it, some of these only halfway through the update. In network ACLs and prefix lists
the rule only warns.

Example:
    aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/29")

Use instead:
    aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/24")

Fix: Write the network address and a prefix length that the field takes: /16 to /28 for IPv4 VPC blocks and subnets,
and /44 to /64 for IPv6 subnets.

Unconfirmed: Whether the provider checks the blocks of network ACLs and prefix lists.

Errors:
    InvalidSubnet.Range
    is not a valid CIDR block

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateSubnet.html
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/subnet/
    https://github.com/hashicorp/terraform-provider-aws/issues/25767
"""

from ...model import (
    AclRule,
    BlockAssociation,
    Cidr,
    CidrField,
    Cluster,
    Entity,
    GroupRule,
    PrefixList,
    Route,
    Subnet,
    Undecided,
    Vpc,
)
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-valid", Level.MANDATORY, __doc__)


def invalid_block(holder: Entity) -> Faults:
    doubt = None
    for field in holder.cidr_fields():
        try:
            for text in field.written():
                if problem := _problem(field, Cidr.parse(text)):
                    effect = (
                        "It is refused, and the update fails."
                        if field.checked
                        else "It may be refused, or stored as another block."
                    )
                    cause = f"{field.name} of {holder.owner} is {text}, which {problem[0]}."
                    yield violation(
                        holder,
                        cause,
                        effect=effect,
                        fix=problem[1],
                        certain=field.checked,
                        path=field.key if holder.holder else field.name,
                        detail=f"{text}",
                    )
        except Undecided as undecided:
            doubt = undecided
    if doubt:
        raise doubt


for subject in (Vpc, BlockAssociation, Subnet, Route, GroupRule, Cluster, AclRule, PrefixList):
    rule.check(subject, local=True)(invalid_block)


def _problem(field: CidrField, cidr: Cidr | None) -> tuple[str, str] | None:
    if cidr is None:
        return (
            "is not a CIDR block",
            f"write an address and a prefix length, such as {'2001:db8::/64' if field.version == 6 else '10.0.0.0/24'}",
        )
    if cidr.version != (field.version or cidr.version):
        return f"is not IPv{field.version}", "move it to the field for its family"
    if field.prefixes and cidr.prefix not in field.prefixes:
        return "is the wrong size", f"use a prefix length from /{field.prefixes[0]} to /{field.prefixes[-1]}"
    if cidr.has_host_bits:
        return "has host bits set", "write the network address" + ("" if cidr.is_secret else f", {cidr.network}")
    return None


@rule.check(Subnet, local=True)
def ipam_prefix_length(subnet: Subnet) -> Faults:
    if subnet.has_block(6) and (cidr := subnet.own_block(6)) and cidr.prefix % 4:
        yield violation(
            subnet,
            f"ipv6CidrBlock of {subnet} is {cidr}, and its prefix length is not a multiple of 4.",
            effect="AWS allocates IPv6 subnets from an IPAM pool only in steps of 4.",
            fix="use /44, /48, /52, /56, /60 or /64",
            certain=subnet.uses_ipv6_pool,
            path="ipv6CidrBlock",
        )
