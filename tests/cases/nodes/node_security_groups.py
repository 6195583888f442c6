from policies.testing.shop import ANYWHERE, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    ALL_OUT,
    endpoints,
    ipv6_cluster,
    node_group,
    release,
    tcp,
    vpc_config,
)
from ..unread import MAKERS, id_from, unread
from .reachability import PROXY

case = cases_of("node-security-groups")


@case(BLOCK, shape=SHAPES)
def no_egress_rule(s, shape):
    s.nodes(shape, groups=[node_group(s, egress=None).id])


@case(BLOCK, shape=SHAPES)
def closed_private_endpoint(s, shape):
    """https://github.com/aws-samples/eks-workshop-v2/issues/298"""
    vpc_config(s, endpointPrivateAccess=True)
    s.nodes(shape, groups=[node_group(s).id])


@case(BLOCK)
def closed_vpc_endpoint(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3113"""
    endpoints(s, ["ec2"])
    s.endpoint_group.set(ingress=[tcp(443, cidrBlocks=["10.0.0.0/24"])])
    s.managed()


@case(WARN)
def endpoint_on_the_default_group(s):
    endpoints(s, ["ec2"])["ec2"].set(securityGroupIds=None)
    s.managed()


@case(WARN, shape=["managed", "template"])
def closed_to_the_cluster(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1478"""
    group = node_group(s, ingress=None)
    s.nodes(shape, vpcSecurityGroupIds=None, networkInterfaces=[{"securityGroups": [group.id]}])


@case(WARN)
def private_egress_only(s):
    s.nodes(groups=[node_group(s, egress=[tcp(443, cidrBlocks=["10.0.0.0/16"])]).id])


@case(WARN)
def ipv4_egress_in_an_ipv6_cluster(s):
    """https://github.com/pulumi/pulumi-eks/issues/1700"""
    ipv6_cluster(s)
    s.nodes(groups=[node_group(s).id])


@case(PASS, spelling=["classic", "vpc", "block", "listed"])
def admitted(s, spelling):
    group, control = node_group(s, egress=None), s.add("ec2.SecurityGroup", "control", vpcId=s.vpc.id)
    vpc_config(s, endpointPrivateAccess=True, securityGroupIds=[control.id])
    s.nodes(groups=[group.id])
    if spelling == "vpc":
        s.add("vpc.SecurityGroupEgressRule", "out", securityGroupId=group.id, ipProtocol="-1", cidrIpv4=ANYWHERE)
        s.add(
            "vpc.SecurityGroupIngressRule",
            "in",
            securityGroupId=control.id,
            ipProtocol="6",
            fromPort=443,
            toPort=443,
            referencedSecurityGroupId=group.id,
        )
        return
    s.add("ec2.SecurityGroupRule", "out", securityGroupId=group.id, type="egress", **ALL_OUT)
    peer = {
        "classic": {"sourceSecurityGroupId": group.id},
        "block": {"cidrBlocks": [s.vpc["cidrBlock"]]},
        "listed": {"prefixListIds": ["pl-01"]},
    }
    s.add("ec2.SecurityGroupRule", "in", securityGroupId=control.id, type="ingress", **tcp(443, **peer[spelling]))


@case(PASS)
def group_attached_after_the_launch(s):
    instance = s.nodes("instance", groups=[node_group(s, egress=None).id])
    s.add(
        "ec2.NetworkInterfaceSecurityGroupAttachment",
        "cluster",
        networkInterfaceId=instance["primaryNetworkInterfaceId"],
        securityGroupId=s.cluster_group,
    )


@case(PASS)
def primary_interface_listed_last(s):
    interfaces = [
        {"deviceIndex": 1, "securityGroups": [node_group(s, egress=None).id]},
        {"deviceIndex": 0, "securityGroups": [s.cluster_group]},
    ]
    s.nodes(vpcSecurityGroupIds=None, networkInterfaces=interfaces)


@case(PASS)
def proxy_or_a_group_outside(s):
    s.nodes(groups=[node_group(s, egress=[tcp(3128, cidrBlocks=["10.0.0.0/16"])]).id], user_data=s.bootstrap + PROXY)
    s.nodes(name="outside", groups=["sg-0f"])


@case(PASS, maker=MAKERS)
def egress_rule_made_otherwise(s, maker):
    group = node_group(s, egress=None)
    unread(s, maker, "SecurityGroupEgress", group)
    s.nodes(groups=[group.id])


@case(PASS)
def second_group_from_an_unread_resource(s):
    s.nodes(groups=[node_group(s, egress=None).id, id_from(s, "aws-native:ec2:SecurityGroup", "sg-0f")])


def dns(*protocols, **peer):
    return [tcp(53, **peer) | {"protocol": protocol} for protocol in protocols]


def kubelet(s):
    return tcp(10250, securityGroups=[s.cluster_group])


@case(WARN, own=[False, True])
def one_group_closes_dns_for_four_pools(s, own):
    group = node_group(s, ingress=[kubelet(s)], tags={s.cluster_tag: "owned"})
    for name in "abcd":
        s.nodes(name=name, groups=[group.id, *([node_group(s, name, ingress=None).id] if own else [])])


@case(WARN, protocol=["tcp", "udp"])
def dns_over_one_protocol(s, protocol):
    s.nodes(groups=[node_group(s, ingress=[kubelet(s), *dns(protocol, self=True)]).id])


@case(WARN)
def no_outbound_dns(s):
    s.nodes(groups=[node_group(s, egress=[tcp(443, cidrBlocks=[ANYWHERE])]).id])


@case(WARN, pools=["ab", "abc"])
def a_group_for_each_pool(s, pools):
    """https://github.com/pulumi/pulumi-eks/issues/1365
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2914
    """
    for name in pools:
        s.nodes(name=name, groups=[node_group(s, name).id])


@case(WARN)
def own_group_beside_a_managed_pool(s):
    s.nodes(groups=[node_group(s).id])
    s.managed("system")


@case(PASS, by=["block", "shared", "rules", "cluster"])
def dns_between_pools(s, by):
    groups = {name: node_group(s, name) for name in "ab"}
    shared = node_group(s, "shared", tags={s.cluster_tag: "owned"})
    for (name, group), other in zip(groups.items(), reversed(groups.values()), strict=True):
        extra = {"shared": [shared.id], "cluster": [s.cluster_group]}.get(by, [])
        s.nodes(name=name, groups=[group.id, *extra])
        if by == "block":
            group.set(ingress=[kubelet(s), *dns("tcp", "udp", cidrBlocks=["10.0.0.0/16"])])
        elif by == "rules":
            group.set(ingress=None)
            for peer, id_ in (("self", group.id), ("other", other.id), ("control", s.cluster_group)):
                rule = {"securityGroupId": group.id, "ipProtocol": "-1", "referencedSecurityGroupId": id_}
                s.add("vpc.SecurityGroupIngressRule", f"{name}-{peer}", **rule)


LOAD_BALANCERS = "aws-load-balancer-controller"
NO_WEBHOOK = {"admissionWebhooks": {"enabled": False}}


@case(WARN, chart=[LOAD_BALANCERS, "karpenter", "ingress-nginx", "istiod", None])
def closed_webhook(s, chart):
    """https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2460
    https://github.com/kubernetes/ingress-nginx/issues/5401
    https://github.com/istio/istio/issues/36955
    """
    s.nodes(groups=[node_group(s).id])
    if chart:
        release(s, chart)
    else:
        s.add("eks.Addon", "metrics", clusterName=s.cluster["name"], addonName="metrics-server")


@case(PASS, how=["rule", "moved", "cluster", "off", "removed"])
def reachable_webhook(s, how):
    group = node_group(s)
    s.nodes(groups=[s.cluster_group if how == "cluster" else group.id])
    if how == "rule":
        group.inputs["ingress"].append(tcp(9443, cidrBlocks=["10.0.0.0/16"]))
    if how == "off":
        release(s, "ingress-nginx", controller=NO_WEBHOOK)
    elif how == "removed":
        release(s, "karpenter").set(version="1.6.0")
    else:
        release(s, LOAD_BALANCERS, **({"webhookBindPort": 10250} if how == "moved" else {}))


@case(PASS)
def closed_fips_endpoint_that_the_image_does_not_call(s):
    endpoints(s, ["ecr-fips.api"])
    s.endpoint_group.set(ingress=None)
    s.managed()
