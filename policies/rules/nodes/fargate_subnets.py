"""A Fargate profile uses a public subnet.

Why: EKS refuses a subnet with a route to an internet gateway, whatever its name or tags. Whether an IPv6 route
alone counts is unconfirmed, so that only warns.

Example:
    aws.eks.FargateProfile("default", subnet_ids=[public.id], ...)

Fix: Use subnets that reach the internet through a NAT gateway, or not at all.
"""

from ...model import FargateProfile, Subnet, or_else
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("fargate-subnets", Level.MANDATORY, __doc__)


def _is_public_for_ipv6(subnet: Subnet) -> bool:
    return subnet.route_table.agree(lambda table: table.reaches_internet_gateway(6))


@rule.check(FargateProfile)
def public_subnet(profile: FargateProfile) -> Faults:
    public = profile.subnets.where(Subnet.is_public)
    if found := public or or_else(lambda: profile.subnets.where(_is_public_for_ipv6), None):
        routes = [Edit(table, "routes") for subnet in found.items for table in subnet.route_table]
        yield violation(
            profile,
            f"{profile} {found.uses}, with {'a' if public else 'an IPv6'} route to an internet gateway.",
            effect=f'EKS {"refuses" if public else "may refuse"} the profile: "not a private subnet".',
            fix="use private subnets" if public else "send IPv6 to an egress-only gateway",
            certain=bool(public) and found.certain,
            path="subnetIds",
            kind="public-subnet" if public else "ipv6-gateway",
            edits=dict.fromkeys(
                [Edit(profile, "subnetIds"), *routes] if public else [*routes, Edit(profile, "subnetIds")]
            ),
        )
