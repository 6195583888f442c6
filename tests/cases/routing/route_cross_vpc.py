from ..case import BLOCK, PASS, cases_of
from ..parts import other_vpc

case = cases_of("route-cross-vpc")


@case(BLOCK)
def foreign_subnet(s):
    s.subnet("foreign", "10.1.0.0/24", s.private_table, vpcId=other_vpc(s).id)


@case(BLOCK, kind=["InternetGateway", "VpnGateway"])
def foreign_gateway(s, kind):
    s.route("more", s.public_table, "10.8.0.0/16", gatewayId=s.add(f"ec2.{kind}", "foreign", vpcId=other_vpc(s).id).id)


@case(BLOCK)
def foreign_nat_gateway(s):
    s.route("out", s.table("foreign", vpcId=other_vpc(s).id), natGatewayId=s.nat.id)


@case(BLOCK)
def unattached_gateway(s):
    s.public_route.set(gatewayId=s.add("ec2.InternetGateway", "loose").id)


@case(BLOCK)
def foreign_main_table(s):
    s.add("ec2.MainRouteTableAssociation", "main", vpcId=other_vpc(s).id, routeTableId=s.private_table.id)


@case(BLOCK)
def peering_of_two_others(s):
    peering = s.add("ec2.VpcPeeringConnection", "link", vpcId=other_vpc(s).id, peerVpcId="vpc-0f")
    s.route("peer", s.private_table, "10.1.0.0/16", vpcPeeringConnectionId=peering.id)


@case(PASS)
def secondary_block_and_peering(s):
    pods = s.add("ec2.VpcIpv4CidrBlockAssociation", "pods", vpcId=s.vpc.id, cidrBlock="100.64.0.0/16")
    s.subnet("pods", "100.64.0.0/18", s.private_table, vpcId=pods["vpcId"])
    peering = s.add("ec2.VpcPeeringConnection", "link", vpcId=other_vpc(s).id, peerVpcId=s.vpc.id)
    s.route("peer", s.private_table, "10.1.0.0/16", vpcPeeringConnectionId=peering.id)


@case(PASS)
def gateway_attached_otherwise(s):
    s.igw.set(vpcId=None)
    s.add("aws-native:ec2:VpcGatewayAttachment", "attachment", vpcId=s.vpc.id, internetGatewayId=s.igw.id)
