"""A managed group's launch template has settings that EKS refuses.

Why: EKS keeps the instance profile, the subnet and the shutdown behaviour for itself. It also refuses a setting
that is given on both the group and the template, and any `diskSize` or `remoteAccess` beside a template.

Example:
    aws.eks.NodeGroup("workers", disk_size=80, launch_template={"id": template.id, "version": ...}, ...)

Fix: Give each setting in the one place that the finding names.
"""

from collections.abc import Callable, Iterator
from functools import partial

from ...graph import Candidates
from ...model import Launch, LaunchTemplate, ManagedGroup
from ..rule import Faults, Level, Rule, violation, warning

rule = Rule("node-launch-template", Level.MANDATORY, __doc__)

_REFUSED = "EKS refuses the group."
_KEPT_BY_EKS = {
    "iamInstanceProfile": "remove it: EKS makes a profile from nodeRoleArn",
    "networkInterfaces[].subnetId": "remove it, and list the subnet in the group's subnetIds",
    "instanceInitiatedShutdownBehavior": "remove it",
    "hibernationOptions": "remove it",
}
_ONLY_IN_TEMPLATE = {
    "diskSize": "give the size in the template's blockDeviceMappings instead",
    "remoteAccess": "give keyName and the security groups in the template instead",
}
_NOT_IN_BOTH = (("instanceType", "instanceTypes"), ("imageId", "version"), ("imageId", "releaseVersion"))

Test = Callable[[ManagedGroup, LaunchTemplate], Faults]


def _with_template(test: Test) -> Test:
    def check(launch: Launch) -> Faults:
        if isinstance(launch.fleet, ManagedGroup) and launch.template:
            yield from test(launch.fleet, launch.template)

    rule.check_launches(ManagedGroup)(check)
    return test


def _refusals(group: ManagedGroup, template: LaunchTemplate) -> Iterator[tuple[Callable[[], object], str, str]]:
    uses = f"{group} uses {template}"
    for setting, fix in _KEPT_BY_EKS.items():
        yield partial(template.sets, setting), f"{uses}, which sets {setting}.", fix
    for in_template, in_group in _NOT_IN_BOTH:
        cause = f"{uses}, which sets {in_template}, and sets {in_group} itself."
        yield partial(_both, group, in_group, template, in_template), cause, "keep one of the two"
    yield (
        lambda: template.sets("imageId") and group.ami_type not in (None, "CUSTOM"),
        f"{uses}, which sets imageId, and sets amiType itself.",
        "remove amiType, or set it to CUSTOM",
    )
    yield (
        lambda: template.sets("vpcSecurityGroupIds") and template.sets("networkInterfaces[].securityGroups"),
        f"{uses}, which lists security groups both in vpcSecurityGroupIds and on an interface.",
        "list them all on the interface",
    )


def _both(group: ManagedGroup, in_group: str, template: LaunchTemplate, in_template: str) -> bool:
    return group.sets(in_group) and template.sets(in_template)


@_with_template
def allowed_settings(group: ManagedGroup, template: LaunchTemplate) -> Faults:
    refused = Candidates(_refusals(group, template)).where(lambda refusal: refusal[0]())
    for _, cause, fix in refused.items if refused else ():
        yield violation(group, cause, effect=_REFUSED, fix=fix)


@_with_template
def spot_market(group: ManagedGroup, template: LaunchTemplate) -> Faults:
    if template.market == "spot":
        cause = f"{group} uses {template}, which asks for Spot in instanceMarketOptions."
        yield warning(
            group,
            cause,
            effect="EKS usually refuses the group.",
            fix="remove that, and set the group's capacityType to SPOT",
        )


@rule.check(ManagedGroup, local=True)
def nothing_beside_template(group: ManagedGroup) -> Faults:
    refused = Candidates(_ONLY_IN_TEMPLATE).where(group.sets) if group.sets("launchTemplate") else None
    for setting in refused.items if refused else ():
        yield violation(
            group,
            f"{group} has a launch template, and sets {setting}.",
            effect=_REFUSED,
            fix=_ONLY_IN_TEMPLATE[setting],
        )
