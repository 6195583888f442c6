"""A subnet has IPv6 settings that it cannot have.

Why: IPv6 addresses and DNS64 need an IPv6 block, and AWS says so only after it has created the subnet. An IPv6-only
subnet can have no IPv4 block and no `ip-name` hostnames.

Example:
    aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/24", assign_ipv6_address_on_creation=True)

Use instead:
    aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/24", ipv6_cidr_block=block,
                   assign_ipv6_address_on_creation=True)

Fix: Give the subnet an `ipv6CidrBlock`, or turn the setting off.

Unconfirmed: That `enableResourceNameDnsAaaaRecordOnLaunch` needs an IPv6 block too. Alone, it only warns.

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_ModifySubnetAttribute.html
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/735
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/930
"""

from collections.abc import Callable

from ...model import Subnet, known, listed
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("ipv6-subnet-flags", Level.MANDATORY, __doc__)

_REFUSED = "AWS refuses it, and the update fails."
_UNCONFIRMED = "enableResourceNameDnsAaaaRecordOnLaunch"
_NEED_A_BLOCK: dict[str, Callable[[Subnet], bool]] = {
    "ipv6Native": lambda subnet: subnet.is_ipv6_native,
    "assignIpv6AddressOnCreation": lambda subnet: subnet.assigns_ipv6,
    "enableDns64": lambda subnet: subnet.has_dns64,
    _UNCONFIRMED: lambda subnet: subnet.has_aaaa_records,
}


@rule.check(Subnet, local=True)
def no_ipv6_block(subnet: Subnet) -> Faults:
    if subnet.has_block(6):
        return
    if settings := [name for name, is_on in known(_NEED_A_BLOCK, lambda name: _NEED_A_BLOCK[name](subnet)) if is_on]:
        yield violation(
            subnet,
            f"{subnet} turns on {listed(settings)}, and has no IPv6 block.",
            effect=_REFUSED,
            fix="set ipv6CidrBlock, or turn that off",
            certain=settings != [_UNCONFIRMED],
            path="ipv6CidrBlock",
            edits=[Edit(subnet, "ipv6CidrBlock"), *(Edit(subnet, setting, False) for setting in settings)],
        )


@rule.check(Subnet, local=True)
def ipv6_only_with_ipv4_block(subnet: Subnet) -> Faults:
    if subnet.is_ipv6_native and subnet.sets_ipv4_block:
        yield violation(
            subnet,
            f"{subnet} is ipv6Native, and has a cidrBlock.",
            effect=_REFUSED,
            fix="remove one of the two",
            path="cidrBlock",
            edits=[Edit(subnet, "cidrBlock"), Edit(subnet, "ipv6Native", False)],
        )


@rule.check(Subnet, local=True)
def ipv6_only_hostnames(subnet: Subnet) -> Faults:
    if subnet.is_ipv6_native and subnet.hostname_type == "ip-name":
        path = "privateDnsHostnameTypeOnLaunch"
        yield violation(
            subnet,
            f"{subnet} is ipv6Native, and asks for ip-name hostnames.",
            effect=_REFUSED,
            fix=f"set {path} to resource-name",
            path=path,
            edits=[Edit(subnet, path, "resource-name")],
        )
