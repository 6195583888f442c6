"""A managed group's launch template has settings that EKS refuses.

Why: EKS keeps the instance profile, the subnet and the shutdown behaviour for itself. It refuses any `diskSize` or
`remoteAccess` beside a template, an instance type on both, and `version`, `releaseVersion` or `amiType` beside an
`imageId`. AWS reports those last values for every group, and an import copies them into the program. So on a group
that exists they block only when they change.

Example:
    template = aws.ec2.LaunchTemplate("workers")
    aws.eks.NodeGroup("workers", disk_size=80, launch_template={"id": template.id, "version": ...}, ...)

Use instead:
    template = aws.ec2.LaunchTemplate(
        "workers", block_device_mappings=[{"device_name": "/dev/xvda", "ebs": {"volume_size": 80}}]
    )
    aws.eks.NodeGroup("workers", launch_template={"id": template.id, "version": ...}, ...)

Fix: Give each setting in the one place that the finding names.

Unconfirmed: That EKS always refuses Spot in `instanceMarketOptions`, and that it refuses a new template version that
adds an `imageId`.

Errors:
    InvalidRequestException: Cannot specify instance types in launch template and API Request
    InvalidParameterException: Disk size must be specified within the launch template
    InvalidParameterException: You cannot specify the field kubernetesVersion when using custom AMIs
    Ec2LaunchTemplateInvalidConfiguration

References:
    https://docs.aws.amazon.com/eks/latest/userguide/launch-templates.html
    https://github.com/pulumi/pulumi-eks/issues/1283
    https://github.com/eksctl-io/eksctl/issues/5999
    https://github.com/hashicorp/terraform-provider-aws/issues/15118
"""

from functools import partial

from ...model import Launch, ManagedGroup, either, or_else, passing
from ...model.core.novelty import is_new
from ...model.eks.managed_inputs import ManagedInputs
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
_NOT_IN_BOTH = (
    ("instanceType", "instanceTypes"),
    ("imageId", "version"),
    ("imageId", "releaseVersion"),
    ("imageId", "amiType"),
)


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


def _set_in_both(launch: Launch, in_template: str, in_group: str) -> Faults:
    group, template = launch.fleet, launch.template
    if not (isinstance(group, ManagedGroup) and template):
        return
    if in_group == "amiType" and or_else(lambda: group.ami_type, None) == "CUSTOM":
        return
    # Either one being unset settles it, even where the other is unknown.
    if either(lambda: not group.sets(in_group), lambda: not template.sets(in_template)):
        return
    fix = "remove amiType, or set it to CUSTOM" if in_group == "amiType" else "keep one of the two"
    what = f"sets {in_template}, and sets {in_group} itself"
    fault = _refusal(launch, what, fix, in_template, in_group)._replace(kind="set-in-both")
    if is_new(group):
        yield fault
        return
    inputs = ManagedInputs.of(group)
    if inputs.changes(in_group):
        yield fault._replace(effect="EKS refuses the update.")
    elif inputs.earlier and not inputs.earlier.launches.any(lambda it: it.template and it.template.sets(in_template)):
        certain = in_template != "imageId"
        effect = f"EKS {'refuses' if certain else 'may refuse'} the template's new version."
        yield fault._replace(effect=effect, certain=certain)
    elif in_group == "amiType":  # AWS reports CUSTOM for such a group, so no import gave this value
        yield fault._replace(effect="EKS refuses to create or replace such a group.", certain=False)


for _in_template, _in_group in _NOT_IN_BOTH:
    rule.check_launches(ManagedGroup)(partial(_set_in_both, in_template=_in_template, in_group=_in_group))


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
