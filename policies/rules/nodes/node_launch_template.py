"""A managed group's launch template has settings that EKS refuses.

Why: EKS keeps the instance profile, the subnet and the shutdown behaviour for itself. It also refuses a setting
that is given on both the group and the template, and any `diskSize` or `remoteAccess` beside a template.

Example:
    aws.eks.NodeGroup("workers", disk_size=80, launch_template={"id": template.id, "version": ...}, ...)

Fix: Give each setting in the one place that the finding names.
"""

from ...model import Launch, ManagedGroup, passing
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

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


def _refusal(launch: Launch, what: str, fix: str, in_template: str, in_group: str = "") -> Fault:
    """`in_template` and `in_group` are the properties at fault."""
    group = launch.fleet
    edits = [Edit(group, in_group)] if in_group else []
    return violation(
        group,
        f"{group} uses {launch.template}, which {what}.",
        effect=_REFUSED,
        fix=fix,
        path=in_group or "launchTemplate",
        detail=in_template,
        edits=[*edits, Edit(launch.template or group, in_template)],
    )


@rule.check_launches(ManagedGroup)
def kept_by_eks(launch: Launch) -> Faults:
    for setting in passing(_KEPT_BY_EKS, launch.template.sets) if launch.template else ():
        yield _refusal(launch, f"sets {setting}", _KEPT_BY_EKS[setting], setting.replace("[]", ""))


@rule.check_launches(ManagedGroup)
def set_in_both(launch: Launch) -> Faults:
    group, template = launch.fleet, launch.template
    if isinstance(group, ManagedGroup) and template:
        for in_template, in_group in passing(_NOT_IN_BOTH, lambda it: group.sets(it[1]) and template.sets(it[0])):
            yield _refusal(
                launch, f"sets {in_template}, and sets {in_group} itself", "keep one of the two", in_template, in_group
            )


@rule.check_launches(ManagedGroup)
def ami_type_with_image(launch: Launch) -> Faults:
    group = launch.fleet
    if isinstance(group, ManagedGroup) and launch.has_own_image and group.ami_type not in (None, "CUSTOM"):
        yield _refusal(
            launch, "sets imageId, and sets amiType itself", "remove amiType, or set it to CUSTOM", "imageId", "amiType"
        )


@rule.check_launches(ManagedGroup)
def two_security_group_lists(launch: Launch) -> Faults:
    template = launch.template
    if template and template.sets("vpcSecurityGroupIds") and template.sets("networkInterfaces[].securityGroups"):
        what = "lists security groups both in vpcSecurityGroupIds and on an interface"
        yield _refusal(launch, what, "list them all on the interface", "vpcSecurityGroupIds")


@rule.check_launches(ManagedGroup)
def spot_market(launch: Launch) -> Faults:
    if launch.market == "spot":
        fix = "remove that, and set the group's capacityType to SPOT"
        refusal = _refusal(launch, "asks for Spot in instanceMarketOptions", fix, "instanceMarketOptions")
        yield refusal._replace(effect="EKS usually refuses the group.", certain=False)


@rule.check(ManagedGroup, local=True)
def set_beside_template(group: ManagedGroup) -> Faults:
    for setting in passing(_ONLY_IN_TEMPLATE, group.sets) if group.sets("launchTemplate") else ():
        cause = f"{group} has a launch template, and sets {setting}."
        yield violation(group, cause, effect=_REFUSED, fix=_ONLY_IN_TEMPLATE[setting], path=setting)
