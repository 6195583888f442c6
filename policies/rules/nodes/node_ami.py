"""A node's image is for another architecture than its instance type, or is no longer published.

Why: Every instance type of a managed group must match the architecture of `amiType`, and with none set EKS picks x86
even for Graviton. The same holds for an image that is given as one of AWS's SSM parameters. There are no Amazon
Linux 2 images from Kubernetes 1.33, which also leaves a Karpenter node class with none. An `ami-` id does not show its
architecture, so it passes.

Example:
    aws.eks.NodeGroup("workers", instance_types=["m7g.large"], ...)

Use instead:
    aws.eks.NodeGroup("workers", instance_types=["m7g.large"], ami_type="AL2023_ARM_64_STANDARD", ...)

Fix: Use an AL2023 or Bottlerocket image for the architecture of the instance types.

Errors:
    is not a valid instance type for requested amiType
    is only supported for kubernetes versions 1.32 or earlier
    of the specified instance type does not match the architecture

References:
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html
    https://github.com/HHS/simpler-grants-gov/issues/12404
    https://github.com/eksctl-io/eksctl/issues/8421
"""

from ...model import Family, Fleet, Launch, ManagedGroup, NodeClass
from ...model.compute.image import architecture_of_ami_type, architecture_of_image
from ...model.compute.instance_types import ARM, X86
from ...model.core.novelty import is_new
from ...model.eks.node_class_inputs import NodeClassInputs
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("node-ami", Level.MANDATORY, __doc__)

_LAST_WITH_AL2 = (1, 32)
_SUGGESTED = {ARM: "AL2023_ARM_64_STANDARD", X86: "AL2023_x86_64_STANDARD"}
_OTHER = {ARM: X86, X86: ARM}


@rule.check_launches(ManagedGroup)
def other_architecture(launch: Launch) -> Faults:
    group = launch.fleet
    if not isinstance(group, ManagedGroup) or launch.has_own_image:
        return
    ami_type = group.effective_ami_type
    image = architecture_of_ami_type(ami_type) if ami_type else X86
    if image and (foreign := launch.types_where(lambda it: it.architecture != image)):
        has = f"the amiType {ami_type}" if ami_type else "no amiType, so an x86 image,"
        suggested, edits = _SUGGESTED[_OTHER[image]], [Edit(*launch.instance_type_setting)]
        yield violation(
            group,
            f"{group} has {has} and the {_OTHER[image]} instance type {foreign}.",
            effect='EKS refuses it: "not a valid instance type for requested amiType".',
            fix=f"set an amiType such as {suggested}, or use {image} instance types"
            if foreign.complete
            else "use one group for each architecture",
            path="amiType",
            edits=[Edit(group, "amiType", suggested), *edits] if foreign.complete else edits,
        )


@rule.check_launches(Fleet)
def image_for_other_architecture(launch: Launch) -> Faults:
    fleet, image = launch.fleet, architecture_of_image(launch.image)
    if image and (foreign := launch.types_where(lambda it: it.architecture != image)):
        yield violation(
            fleet,
            f"{fleet} launches an {image} image on the {_OTHER[image]} instance type {foreign}.",
            effect="EC2 refuses those launches.",
            fix=f"use the SSM parameter of the {_OTHER[image]} image, or use {image} instance types",
            certain=foreign.complete,
            detail=launch.name,
            edits=[Edit(*launch.image_setting), Edit(*launch.instance_type_setting)],
        )


@rule.check_launches(Fleet)
def retired_parameter(launch: Launch) -> Faults:
    version = launch.image_version
    if version and version.number > _LAST_WITH_AL2 and launch.family is Family.AL2:
        holder, path = launch.image_setting
        yield violation(
            holder,
            f"{holder} names the SSM parameter of an Amazon Linux 2 image for Kubernetes {version}.",
            effect="There are no such images after 1.32, so every launch fails.",
            fix="use an AL2023 or Bottlerocket image, with user data in its format",
            path=path,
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
            certain=version is not None and (is_new(group) or group.sets("version")),
            path="amiType",
        )


@rule.check(NodeClass)
def retired_alias(node_class: NodeClass) -> Faults:
    if not NodeClassInputs.of(node_class).takes_al2_from_aws:
        return
    version = node_class.cluster.agree(lambda cluster: cluster.version)
    if version and version.number > _LAST_WITH_AL2:
        yield warning(
            node_class,
            f"{node_class} selects AWS's Amazon Linux 2 image, and its cluster has Kubernetes {version}.",
            effect="There are no such images after 1.32, so Karpenter can launch no nodes from it.",
            fix="select the alias al2023@latest or bottlerocket@latest",
            path="spec.amiSelectorTerms",
        )
