"""A managed group's image is for another architecture, or is retired.

Why: Every instance type must match the architecture of `amiType`, and with none set EKS picks x86 even for
Graviton. There are no Amazon Linux 2 images from Kubernetes 1.33. Groups with their own `imageId` pass.

Example:
    aws.eks.NodeGroup("workers", instance_types=["m7g.large"], ...)

Fix: Set `amiType` to match, such as `AL2023_ARM_64_STANDARD`.
"""

from ...model import Family, Launch, ManagedGroup, listed
from ...model.compute.image import ARM, X86, architecture_of_ami_type, architecture_of_instance
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-ami", Level.MANDATORY, __doc__)

_LAST_WITH_AL2 = (1, 32)
_SUGGESTED = {ARM: "AL2023_ARM_64_STANDARD", X86: "AL2023_x86_64_STANDARD"}


@rule.check_launches(ManagedGroup)
def other_architecture(launch: Launch) -> Faults:
    group = launch.fleet
    if not isinstance(group, ManagedGroup) or launch.has_own_image:
        return
    ami_type = group.effective_ami_type
    image = architecture_of_ami_type(ami_type) if ami_type else X86
    other = X86 if image == ARM else ARM
    if image and (foreign := [it for it in launch.instance_types if architecture_of_instance(it) == other]):
        has = f"the amiType {ami_type}" if ami_type else "no amiType, so an x86 image,"
        is_mixed = len(foreign) < len(launch.instance_types)
        yield violation(
            group,
            f"{group} has {has} and the {other} instance type {listed(foreign)}.",
            effect='EKS refuses it: "not a valid instance type for requested amiType".',
            fix="use one group for each architecture"
            if is_mixed
            else f"set an amiType such as {_SUGGESTED[other]}, or use {image} instance types",
            path="amiType",
            edits=[Edit(*launch.instance_type_setting)]
            if is_mixed
            else [Edit(group, "amiType", _SUGGESTED[other]), Edit(*launch.instance_type_setting)],
        )


@rule.check_launches(ManagedGroup)
def retired_image(launch: Launch) -> Faults:
    group = launch.fleet
    if not isinstance(group, ManagedGroup) or group.declared_family() is not Family.AL2 or launch.has_own_image:
        return
    version = group.version
    if version is None or version.number > _LAST_WITH_AL2:
        yield violation(
            group,
            f"{group} has the amiType {group.ami_type}, and "
            f"{f'Kubernetes {version}' if version else 'the newest Kubernetes'}.",
            effect="There are no Amazon Linux 2 images after 1.32, so EKS refuses to create or upgrade the group.",
            fix="use an AL2023 or Bottlerocket amiType",
            # The newest version is not known, and a group that exists may lag behind its cluster.
            certain=version is not None and (not group.exists or group.sets("version")),
            path="amiType",
        )
