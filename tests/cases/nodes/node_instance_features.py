from policies.testing.shop import SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2023, release
from .launch_parts import node_class

case = cases_of("node-instance-features")

WINDOWS = "WINDOWS_CORE_2022_x86_64"


@case(BLOCK, shape=SHAPES[:4])
def ebs_optimized_t2(s, shape):
    """https://github.com/eksctl-io/eksctl/issues/2547"""
    s.nodes(shape, instanceType="t2.large", ebsOptimized=True if shape == "configuration" else "true")


@case(WARN, first=BLOCK)
def ebs_optimized_instance(s):
    s.nodes("instance", instanceType="t2.large", ebsOptimized=True)


@case(WARN, other=["m6i.large", "m99.large"])
def ebs_optimized_on_some_types(s, other):
    s.managed(template={"ebsOptimized": "true"}, instanceTypes=["t2.large", other])


@case(PASS, pair=[("t2.large", "false"), ("m3.xlarge", "true"), ("t99.large", "true")])
def ebs_optimized_where_it_can_be(s, pair):
    s.nodes(instanceType=pair[0], ebsOptimized=pair[1])


def in_ipv6_cluster(s, **inputs):
    """The network is another stack's, so that no other rule has anything to say about it."""
    subnets = ["subnet-0e", "subnet-0f"]
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"}, vpcConfig={"subnetIds": subnets})
    s.managed(subnetIds=subnets, nodeRoleArn="arn:aws:iam::111122223333:role/elsewhere", **inputs)


@case(BLOCK, inputs=[{"instanceTypes": ["t2.large", "m4.large"]}, {"amiType": WINDOWS}])
def not_for_ipv6(s, inputs):
    in_ipv6_cluster(s, **inputs)


@case(WARN)
def some_types_not_for_ipv6(s):
    in_ipv6_cluster(s, instanceTypes=["m6i.large", "r4.large"])


@case(PASS)
def nitro_and_metal_with_ipv6(s):
    in_ipv6_cluster(s, instanceTypes=["t3.large", "i3.metal"])


@case(PASS)
def xen_and_windows_with_ipv4(s):
    s.managed(instanceTypes=["m4.16xlarge", "t2.large"], amiType=WINDOWS)


@case(WARN)
def windows_on_an_old_type(s):
    s.managed(instanceTypes=["c4.large"], amiType=WINDOWS)


@case(
    WARN,
    pair=[("g5.xlarge", "AL2023_x86_64_STANDARD"), ("g5.xlarge", "BOTTLEROCKET_x86_64"), ("inf2.xlarge", "AL2_x86_64")],
)
def accelerator_with_no_driver(s, pair):
    s.managed(instanceTypes=[pair[0]], amiType=pair[1])


@case(WARN)
def accelerator_on_the_default_image(s):
    s.managed(instanceTypes=["g5.xlarge"]).recorded = {"amiType": "AL2023_x86_64_STANDARD"}


@case(PASS)
def accelerators_with_drivers(s):
    s.managed(instanceTypes=["g5.xlarge"], amiType="BOTTLEROCKET_x86_64_NVIDIA")
    s.managed("neuron", instanceTypes=["inf2.xlarge"], amiType="AL2023_x86_64_NEURON")
    s.nodes("managed", "custom", instanceType="g5.xlarge")


@case(PASS)
def driver_from_the_operator(s):
    s.managed(instanceTypes=["g5.xlarge"], amiType="AL2023_x86_64_STANDARD")
    release(s, "gpu-operator")


def with_interfaces(s, size, *interfaces):
    listed = [{"deviceIndex": n, "securityGroups": [s.cluster_group]} | it for n, it in enumerate(interfaces)]
    s.nodes(instanceType=size, vpcSecurityGroupIds=None, networkInterfaces=listed)


@case(BLOCK)
def public_ip_with_two_interfaces(s):
    """https://github.com/aws/karpenter-provider-aws/issues/5666"""
    with_interfaces(s, "m6i.large", {"associatePublicIpAddress": "true"}, {})


@case(WARN, interfaces=[[{"interfaceType": "efa"}], [{}, {"networkCardIndex": 1}], [{}] * 4])
def interfaces_that_the_type_lacks(s, interfaces):
    with_interfaces(s, "m6i.large", *interfaces)


@case(PASS, count=[1, 32])
def interfaces_that_fit(s, count):
    public = {"associatePublicIpAddress": str(count == 1).lower(), "interfaceType": "efa"}
    with_interfaces(s, "p5.48xlarge", *(public | {"networkCardIndex": card} for card in range(count)))


def with_volume(s, device="/dev/xvda", ami_type=None, **ebs):
    s.managed(template={"blockDeviceMappings": [{"deviceName": device, "ebs": ebs}]}, amiType=ami_type)


@case(BLOCK, ebs=[{"volumeType": "gp2"}, {"volumeType": "io1", "iops": 1000}])
def throughput_without_gp3(s, ebs):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3289"""
    with_volume(s, throughput=125, **ebs)


@case(BLOCK, iops=[None, 0])
def io1_with_no_iops(s, iops):
    """https://github.com/eksctl-io/eksctl/issues/1006"""
    with_volume(s, volumeType="io1", iops=iops)


@case(BLOCK)
def too_many_iops_for_the_size(s):
    """https://github.com/rocicorp/mono/pull/4410"""
    with_volume(s, volumeType="gp3", volumeSize=20, iops=15000)


@case(WARN, ebs=[{"volumeType": "gp2", "iops": 3000}, {"kmsKeyId": "alias/aws/ebs"}])
def volume_that_may_be_refused(s, ebs):
    with_volume(s, **ebs)


@case(WARN)
def root_device_by_another_name(s):
    """https://github.com/aws/containers-roadmap/issues/1523"""
    with_volume(s, "xvda", volumeSize=80)


@case(
    PASS,
    ebs=[
        {"volumeType": "gp3", "throughput": 250, "iops": 3000, "volumeSize": 2},
        {"volumeType": "gp3", "iops": 15000, "volumeSize": 30},
        {"volumeType": "gp2", "throughput": 0, "iops": 0},
        {"throughput": 250},
        {"kmsKeyId": "alias/aws/ebs", "encrypted": "true"},
        {"kmsKeyId": "alias/aws/ebs", "snapshotId": "snap-01"},
    ],
)
def sound_volume(s, ebs):
    with_volume(s, "/dev/xvdb", **ebs)


@case(BLOCK, where=["group", "template", "parameter"])
def root_volume_smaller_than_al2023(s, where):
    """https://github.com/cilium/cilium/pull/43051"""
    if where == "group":
        s.managed(amiType="AL2023_x86_64_STANDARD", diskSize=10)
    elif where == "template":
        with_volume(s, volumeSize=19)
    else:
        mappings = [{"deviceName": "/dev/xvda", "ebs": {"volumeSize": 8}}]
        s.nodes(imageId=AL2023, user_data=s.node_config, blockDeviceMappings=mappings)


@case(PASS)
def root_volume_that_holds_its_image(s):
    with_volume(s, ami_type="BOTTLEROCKET_x86_64", volumeSize=4)
    s.managed("exact", amiType="AL2023_x86_64_STANDARD", diskSize=20)


def karpenter_volume(s, kind):
    ebs = {"volumeType": kind, "volumeSize": "100Gi", "iops": 4000, "throughput": 250}
    node_class(s, blockDeviceMappings=[{"deviceName": "/dev/xvda", "ebs": ebs}])


@case(WARN)
def karpenter_throughput_without_gp3(s):
    karpenter_volume(s, "io2")


@case(PASS)
def karpenter_on_gp3(s):
    karpenter_volume(s, "gp3")
