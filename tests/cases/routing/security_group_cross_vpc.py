from policies.testing.shop import SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import component, endpoints, node_group, other_vpc, tcp, transit, vpc_config

case = cases_of("security-group-cross-vpc")


def vpc_id(s, home):
    return other_vpc(s).id if home == "other" else {"literal": "vpc-0f", "default": None}[home]


def stray(s, home="other", name="stray"):
    return s.add("ec2.SecurityGroup", name, vpcId=vpc_id(s, home))


@case(BLOCK, home=["other", "literal", "default"])
def on_the_cluster(s, home):
    vpc_config(s, securityGroupIds=[stray(s, home).id])


@case(BLOCK, shape=SHAPES)
def on_nodes(s, shape):
    """https://github.com/aws/karpenter-provider-aws/issues/3390"""
    s.nodes(shape, groups=[node_group(s, vpcId=other_vpc(s).id).id])


@case(BLOCK, first=WARN)
def beside_a_sound_group(s):
    s.nodes(groups=[s.cluster_group, stray(s).id])


@case(BLOCK)
def on_three_endpoints(s):
    endpoints(s)
    s.endpoint_group.set(vpcId=None)


@case(BLOCK)
def pulumi_eks_with_no_vpc_id(s):
    """https://github.com/pulumi/pulumi-eks/issues/517"""
    control, nodes = stray(s, "literal", "control"), node_group(s, vpcId="vpc-0f")
    vpc_config(s, securityGroupIds=[control.id])
    component(s, s.cluster, control, nodes, s.nodes(groups=[nodes.id]))


@case(PASS)
def shared_with_the_vpc(s):
    group = stray(s)
    s.add("vpc.SecurityGroupVpcAssociation", "shared", securityGroupId=group.id, vpcId=s.vpc.id)
    vpc_config(s, securityGroupIds=[group.id])


@case(PASS)
def groups_of_the_vpc_or_from_outside(s):
    vpc_config(s, securityGroupIds=[node_group(s, ingress=None).id, "sg-0f", s.vpc["defaultSecurityGroupId"]])


@case(PASS, subnet=["literal", "adopted"])
def no_vpc_id_in_the_default_vpc(s, subnet):
    if subnet == "adopted":
        subnet = s.subnet("mine", "172.31.96.0/24", vpcId=s.add("ec2.DefaultVpc", "default").id).id
    s.add("ec2.Instance", "bastion", subnetId=subnet, vpcSecurityGroupIds=[stray(s, "default").id])


def naming(s, spelling):
    far = stray(s)
    if spelling == "inline":
        s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id, ingress=[tcp(443, securityGroups=[far.id])])
    else:
        group = s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id)
        rule = {"securityGroupId": group.id, "ipProtocol": "-1", "referencedSecurityGroupId": far.id}
        s.add("vpc.SecurityGroupIngressRule", "far", **rule)
    return far.inputs["vpcId"]


@case(WARN, spelling=["inline", "separate"])
def rule_names_a_group_of_another_vpc(s, spelling):
    """https://github.com/ansible/ansible/issues/12052"""
    naming(s, spelling)


@case(PASS, by=["peering", "transit"])
def rule_names_a_group_of_a_connected_vpc(s, by):
    far = naming(s, "separate")
    if by == "peering":
        s.add("ec2.VpcPeeringConnection", "peers", vpcId=far, peerVpcId=s.vpc.id)
        return
    gateway = transit(s)
    for name, vpc, subnet in (
        ("near", s.vpc.id, s.private[0]),
        ("far", far, s.subnet("far", "10.1.0.0/24", vpcId=far)),
    ):
        s.add("ec2transitgateway.VpcAttachment", name, transitGatewayId=gateway.id, vpcId=vpc, subnetIds=[subnet.id])
