"""A launch asks for something that its instance type or its volumes cannot give.

Why: EC2 accepts any launch template, and checks it only when an instance starts. It then refuses `ebsOptimized` on a
type such as `t2`, a public address beside several interfaces, `throughput` on any volume but `gp3`, an `io1` or `io2`
volume with no `iops`, more IOPS than a volume's size allows, and a root volume under the 20 GiB of an AL2023 image.
An IPv6 cluster takes neither Windows nodes nor Xen types such as `t2`, `m4` and `c4`. The rule blocks only if every
listed instance type fails. It warns about a GPU type on an image with no driver, and about the volumes of a
Karpenter node class. A type that is newer than this release of the pack passes.

Example:
    aws.ec2.LaunchTemplate("nodes", instance_type="t2.large", ebs_optimized="true", ...)

Use instead:
    aws.ec2.LaunchTemplate("nodes", instance_type="t3.large", ebs_optimized="true", ...)

Fix: Remove the setting, or use an instance type or a volume type that supports it.

Unconfirmed: That EC2 refuses `iops` on `gp2`, `kmsKeyId` without `encrypted`, and an EFA on a type that has none.
That Windows nodes fail on `c3`, `c4`, `d2`, `i2`, `r3` and `m4`.

Errors:
    EBS-optimized instances are not supported for your requested configuration
    The associatePublicIPAddress parameter cannot be specified when launching with multiple network interfaces
    throughput cannot be specified with the volumeType of device
    Iops to volume size ratio
    InvalidBlockDeviceMapping
    is smaller than snapshot
    is used in more than one block-device mapping

References:
    https://docs.aws.amazon.com/eks/latest/userguide/choosing-instance-type.html
    https://github.com/eksctl-io/eksctl/issues/2547
    https://github.com/eksctl-io/eksctl/issues/1006
    https://github.com/aws/karpenter-provider-aws/issues/5666
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3289
    https://github.com/cilium/cilium/pull/43051
    https://github.com/aws/containers-roadmap/issues/1523
"""

from ...model import Family, Fleet, Launch, ManagedGroup, NodeClass, NodePool, Workloads, listed
from ...model.compute.instance_types import Trait
from ...model.core.novelty import is_new
from ...model.eks.managed_inputs import ManagedInputs
from ...model.eks.node_class_inputs import NodeClassInputs
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule
from ._volumes import volume_faults

rule = Rule("node-instance-features", Level.MANDATORY, __doc__)

_FAILS = "EC2 refuses every launch."
_MAPPINGS = "blockDeviceMappings"
_ROOT_DEVICE = "/dev/xvda"
_AL2023_IMAGE_SIZE = 20
_NOT_FOR_WINDOWS = ("c3.", "c4.", "d2.", "i2.", "r3.", "m4.")


@rule.check_launches(Fleet)
def ebs_optimized(launch: Launch) -> Faults:
    fleet, holder = launch.fleet, launch.ebs_optimized_by
    if holder and (types := launch.types_where(lambda it: Trait.NO_EBS_OPTIMIZATION in it.traits)):
        yield violation(
            fleet,
            f"{fleet} asks for ebsOptimized, and launches {types}, which cannot be EBS-optimized.",
            effect=_FAILS if types.complete else "EC2 refuses the launches of that type.",
            fix=f"remove ebsOptimized from {holder}, or use a newer instance type",
            certain=types.complete and (fleet.is_group or is_new(fleet)),
            detail=launch.name,
            edits=[Edit(holder, "ebsOptimized"), Edit(*launch.instance_type_setting)],
        )


def _is_ipv6(pool: Fleet) -> bool:
    return pool.cluster.agree(lambda cluster: cluster.is_ipv6)


@rule.check_launches(NodePool)
def xen_with_ipv6(launch: Launch) -> Faults:
    pool = launch.fleet
    if (types := launch.types_where(lambda it: Trait.XEN in it.traits)) and _is_ipv6(pool):
        yield violation(
            pool,
            f"{pool} is in an IPv6 cluster, and launches {types}, on the Xen hypervisor.",
            effect="The VPC CNI needs a Nitro or bare metal type for IPv6, so those nodes never become ready.",
            fix="use a Nitro instance type, such as t3 or m6i",
            certain=types.complete and not Workloads.of(pool.stack).bring_another_cni,
            detail=launch.name,
            edits=[Edit(*launch.instance_type_setting)],
        )


@rule.check_launches(NodePool)
def windows_with_ipv6(launch: Launch) -> Faults:
    pool = launch.fleet
    if launch.family is Family.WINDOWS and _is_ipv6(pool):
        yield violation(
            pool,
            f"{pool} runs Windows in an IPv6 cluster.",
            effect="EKS supports Windows nodes only with IPv4.",
            fix="run Windows nodes in an IPv4 cluster",
            detail=launch.name,
            edits=[Edit(*launch.image_setting)],
        )


@rule.check_launches(NodePool)
def windows_on_old_type(launch: Launch) -> Faults:
    if launch.family is not Family.WINDOWS:
        return
    if types := [it for it in launch.instance_types if it.startswith(_NOT_FOR_WINDOWS) and it != "m4.16xlarge"]:
        yield warning(
            launch.fleet,
            f"{launch.fleet} runs Windows on {listed(types)}.",
            effect="EKS does not support Windows on that instance type.",
            fix="use a newer instance type",
            detail=launch.name,
            edits=[Edit(*launch.instance_type_setting)],
        )


@rule.check_launches(ManagedGroup)
def no_accelerator_driver(launch: Launch) -> Faults:
    group = launch.fleet
    if not isinstance(group, ManagedGroup) or launch.has_own_image or launch.family is Family.WINDOWS:
        return
    ami_type = group.effective_ami_type
    if ami_type.endswith(("GPU", "NVIDIA", "NEURON", "NVIDIA_FIPS")) if ami_type else not is_new(group):
        return
    types, variant = launch.types_where(lambda it: Trait.NVIDIA in it.traits), "NVIDIA"
    if not types and launch.is_amazon_linux:
        types, variant = launch.types_where(lambda it: Trait.NEURON in it.traits), "NEURON"
    # NVIDIA's GPU Operator installs the driver itself.
    if types and not Workloads.of(group.stack).running("gpu-operator"):
        yield warning(
            group,
            f"{group} launches {types} with {f'the amiType {ami_type}' if ami_type else 'no amiType'}, "
            "and that image has no driver for its accelerators.",
            effect="The nodes join, but pods cannot use the accelerators.",
            fix=f"set an amiType that ends in _{variant}",
            path="amiType",
        )


@rule.check_launches(Fleet)
def public_ip_with_several_interfaces(launch: Launch) -> Faults:
    template = launch.template
    if template and template.has_several_interfaces and template.asks_for_public_ip:
        yield violation(
            template,
            f"{template} has several networkInterfaces, and sets associatePublicIpAddress.",
            effect=_FAILS,
            fix="remove associatePublicIpAddress, and use private subnets with a NAT gateway",
            path="networkInterfaces.associatePublicIpAddress",
        )


@rule.check_launches(Fleet)
def unsupported_interfaces(launch: Launch) -> Faults:
    fleet, template = launch.fleet, launch.template
    if template is None or not template.interface_count:
        return
    if template.asks_for_efa and (types := launch.types_where(lambda it: Trait.EFA not in it.traits)):
        wanted, kind = "an Elastic Fabric Adapter, which that type lacks", "no-efa"
    elif types := launch.types_where(
        lambda it: (
            template.network_cards_needed > it.network_cards
            or template.interface_count > it.network_cards * it.max_interfaces
        )
    ):
        wanted, kind = "more network cards or interfaces than that type has", "too-many-interfaces"
    else:
        return
    yield warning(
        fleet,
        f"{fleet} launches {types}, and {template} asks for {wanted}.",
        effect="EC2 may refuse the launches of that type.",
        fix="give the template interfaces that the instance type supports",
        kind=kind,
        detail=launch.name,
        edits=[Edit(template, "networkInterfaces"), Edit(*launch.instance_type_setting)],
    )


@rule.check_launches(Fleet)
def invalid_volume(launch: Launch) -> Faults:
    if template := launch.template:
        yield from volume_faults(template, template.volumes, _MAPPINGS)


@rule.check(NodeClass)
def invalid_node_class_volume(node_class: NodeClass) -> Faults:
    # It deploys, and fails only once a node pool launches from it.
    for fault in volume_faults(node_class, NodeClassInputs.of(node_class).volumes, f"spec.{_MAPPINGS}"):
        yield fault._replace(certain=False)


@rule.check_launches(ManagedGroup)
def root_device_mapped_twice(launch: Launch) -> Faults:
    template = launch.template
    if template and any(volume.device == "xvda" for volume in template.volumes) and launch.is_merged_by_eks:
        yield warning(
            template,
            f"{template} names the root device xvda, and EKS's image calls it {_ROOT_DEVICE}.",
            effect='EKS may refuse the group: "used in more than one block-device mapping".',
            fix=f"write the deviceName as {_ROOT_DEVICE}",
            path=f"{_MAPPINGS}.deviceName",
            edits=[Edit(template, f"{_MAPPINGS}.deviceName", _ROOT_DEVICE)],
        )


@rule.check_launches(NodePool)
def root_volume_too_small(launch: Launch) -> Faults:
    pool, template = launch.fleet, launch.template
    if template:
        size = next((volume.size for volume in template.volumes if volume.device == _ROOT_DEVICE), None)
    else:
        size = ManagedInputs.of(pool).disk_size if pool.is_managed else None
    if size and size < _AL2023_IMAGE_SIZE and launch.family is Family.AL2023:
        holder, path = (template, f"{_MAPPINGS}.ebs.volumeSize") if template else (pool, "diskSize")
        yield violation(
            holder,
            f"{holder} gives the root volume {size} GiB, and the AL2023 image takes {_AL2023_IMAGE_SIZE}.",
            effect='The launch fails: "smaller than snapshot".',
            fix=f"give it {_AL2023_IMAGE_SIZE} GiB or more",
            path=path,
            edits=[Edit(holder, path, _AL2023_IMAGE_SIZE)],
        )
