import json

from policies.testing.program import Secret

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import ipv6_cluster, release

case = cases_of("cidr-subnet-capacity")


def subnet(s, prefix, name="small", number=20):
    return s.subnet(name, f"10.0.{number}.0/{prefix}", s.private_table)


def workers(s, count, subnets, name="workers", **inputs):
    sizes = {"desiredSize": count, "minSize": 0, "maxSize": 500}
    return s.managed(name, subnetIds=[it.id for it in subnets], scalingConfig=sizes, **inputs)


def vpc_cni(s, **env):
    settings = {"configurationValues": json.dumps({"env": env}), "resolveConflictsOnCreate": "OVERWRITE"}
    return s.add("eks.Addon", "cni", clusterName=s.cluster["name"], addonName="vpc-cni", **settings)


@case(BLOCK, count=[12, Secret(12)])
def more_nodes_than_addresses(s, count):
    workers(s, count, [subnet(s, 28)])


@case(BLOCK)
def self_managed(s):
    s.nodes(subnets=[subnet(s, 28)]).set(desiredCapacity=12, maxSize=12)


@case(BLOCK)
def groups_that_fit_only_alone(s):
    one, two = subnet(s, 28), subnet(s, 28, "second", 21)
    vpc_cni(s, WARM_IP_TARGET="1")
    workers(s, 10, [one], "first")
    workers(s, 13, [one, two], "second")


@case(BLOCK)
def one_finding_for_the_smallest_part(s):
    one, two = subnet(s, 28), subnet(s, 28, "second", 21)
    for name, subnets in {"first": [one], "second": [one], "third": [one, two]}.items():
        workers(s, 12, subnets, name)


@case(WARN, size=[(3, "t3.medium", 27), (5, "m5.4xlarge", 24)])
def no_room_for_pods(s, size):
    count, kind, prefix = size
    workers(s, count, [subnet(s, prefix)], instanceTypes=[kind])


@case(WARN, size=[(1, 27), (8, 24)])
def no_free_prefix(s, size):
    """https://github.com/aws/amazon-vpc-cni-k8s/issues/2045"""
    vpc_cni(s, ENABLE_PREFIX_DELEGATION="true")
    workers(s, size[0], [subnet(s, size[1])])


@case(PASS)
def exactly_enough_prefixes(s):
    vpc_cni(s, ENABLE_PREFIX_DELEGATION="true")
    workers(s, 7, [subnet(s, 24)], instanceTypes=["m5.4xlarge"])


@case(PASS)
def prefixes_fall_back_on_xen(s):
    vpc_cni(s, ENABLE_PREFIX_DELEGATION="true")
    workers(s, 1, [subnet(s, 27)], instanceTypes=["t2.medium"])


@case(PASS, why=["target", "custom", "cilium", "tag", "ipv6", "unlisted", "windows"])
def one_address_a_node(s, why):
    small = subnet(s, 28)
    group = workers(s, 11, [small])
    if why in ("target", "custom"):
        vpc_cni(s, **{"WARM_IP_TARGET": "1"} if why == "target" else {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true"})
    elif why == "cilium":
        release(s, "cilium")
    elif why == "tag":
        subnet(s, 24, "pods", 21).set(tags={"kubernetes.io/role/cni": "1"})
    elif why == "ipv6":
        ipv6_cluster(s)
        small.set(ipv6CidrBlock="2001:db8:0:110::/64", assignIpv6AddressOnCreation=True)
    elif why == "unlisted":
        group.set(instanceTypes=["z99.large"])
    else:
        group.set(amiType="WINDOWS_CORE_2022_x86_64")


@case(PASS, how=["weights", "vcpu"])
def size_that_is_no_count(s, how):
    group = s.nodes("mixed", subnets=[subnet(s, 28)]).set(desiredCapacity=64, maxSize=64)
    if how == "vcpu":
        group.set(desiredCapacityType="vcpu")
    else:
        overrides = [{"instanceType": "m6i.8xlarge", "weightedCapacity": "32"}]
        group.inputs["mixedInstancesPolicy"]["launchTemplate"]["overrides"] = overrides


@case(PASS)
def control_plane_in_small_subnets_and_a_large_maximum(s):
    for number, it in enumerate(s.private):
        it.set(cidrBlock=f"10.0.1{number}.0/28")
    workers(s, 2, [subnet(s, 24)])
