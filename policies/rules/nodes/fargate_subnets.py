"""A Fargate profile uses a public subnet, has too many selectors, or has a reserved name.

Why: EKS refuses a subnet with a route to an internet gateway, whatever its name or tags. Fargate pods get no public
address, so they cannot use that route either. A profile that exists only gets a warning if its pods may have another
way to a registry. EKS also refuses more than five selectors, and a name that starts with `eks-`, which is what
Pulumi makes of a resource called `eks`.

Example:
    aws.eks.FargateProfile("default", subnet_ids=[public.id], ...)

Use instead:
    aws.eks.FargateProfile("default", subnet_ids=[private.id], ...)

Fix: Use subnets that reach the internet through a NAT gateway, or not at all. Split selectors over several profiles,
and give a `fargateProfileName` that does not start with `eks-`.

Unconfirmed: That an IPv6 route to an internet gateway alone makes a subnet public to EKS.

Errors:
    provided in Fargate Profile is not a private subnet
    InvalidParameterException: The fargate profile name starts with the reserved prefix: 'eks-'

References:
    https://docs.aws.amazon.com/eks/latest/userguide/fargate-profile.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateFargateProfile.html
    https://github.com/pulumi/pulumi-eks/issues/426
"""

from ...model import FargateProfile, Subnet, either, or_else
from ...model.core.novelty import is_new
from ...model.eks.fargate_inputs import FargateInputs
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("fargate-subnets", Level.MANDATORY, __doc__)

_MOST_SELECTORS = 5
_REFUSED = "EKS refuses the profile."


def _routes(subnets: list[Subnet]) -> list[Edit]:
    return list(dict.fromkeys(Edit(table, "routes") for subnet in subnets for table in subnet.route_table))


def _may_reach_a_registry(profile: FargateProfile, subnet: Subnet) -> bool:
    return or_else(
        lambda: either(
            lambda: subnet.vpc.one().endpoints.any(lambda endpoint: endpoint.is_for("ecr.dkr")),
            lambda: subnet.route_table.any(lambda table: table.other_exits),
            lambda: profile.cluster.any(lambda cluster: cluster.is_ipv6),
        ),
        True,
    )


@rule.check(FargateProfile)
def public_subnet(profile: FargateProfile) -> Faults:
    if public := profile.subnets.where(Subnet.is_public):
        if is_new(profile):
            effect, fails = 'EKS refuses the profile: "not a private subnet".', True
        else:
            fails = not all(_may_reach_a_registry(profile, subnet) for subnet in public.items)
            effect = (
                "Fargate pods get no public address, so they cannot use that route. EKS refuses a new profile there."
            )
        yield violation(
            profile,
            f"{profile} {public.uses}, with a route to an internet gateway.",
            effect=effect,
            fix="use private subnets",
            certain=public.certain and fails,
            path="subnetIds",
            edits=[Edit(profile, "subnetIds"), *_routes(public.items)],
        )
    elif found := or_else(lambda: profile.subnets.where(_is_public_for_ipv6), None):
        yield warning(
            profile,
            f"{profile} {found.uses}, with an IPv6 route to an internet gateway.",
            effect='EKS may refuse the profile: "not a private subnet".',
            fix="send IPv6 to an egress-only gateway",
            path="subnetIds",
            kind="ipv6-gateway",
            edits=[*_routes(found.items), Edit(profile, "subnetIds")],
        )
    else:
        # pulumi-eks keeps the private subnets of those that it is given. While the ids are unknown, there may be none.
        FargateInputs.of(profile).subnets.certainly(Subnet.is_public)


def _is_public_for_ipv6(subnet: Subnet) -> bool:
    return subnet.route_table.agree(lambda table: table.reaches_internet_gateway(6))


@rule.check(FargateProfile, local=True)
def too_many_selectors(profile: FargateProfile) -> Faults:
    if (count := FargateInputs.of(profile).selector_count) > _MOST_SELECTORS:
        cause = f"{profile} has {count} selectors, and the limit is {_MOST_SELECTORS}."
        fix = "split them over several profiles, or use a wildcard in a namespace"
        yield violation(profile, cause, effect=_REFUSED, fix=fix, path="selectors")


@rule.check(FargateProfile, local=True)
def reserved_name(profile: FargateProfile) -> Faults:
    if (FargateInputs.of(profile).name or "").startswith("eks-"):
        cause = f"{profile} gets a name that starts with eks-, which EKS keeps for itself."
        fix = "set a fargateProfileName that starts differently, or rename the resource"
        yield violation(profile, cause, effect=_REFUSED, fix=fix, path="fargateProfileName")
