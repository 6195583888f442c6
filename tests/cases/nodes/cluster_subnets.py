from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import other_vpc, vpc_config
from ..unread import SOURCES, id_from

case = cases_of("cluster-subnets")


@case(BLOCK, count=[1, 2])
def one_zone(s, count):
    vpc_config(s, subnetIds=[s.private[0].id, s.public[0].id][:count])


@case(
    BLOCK,
    first=WARN,
    zone=[{"availabilityZone": None, "availabilityZoneId": "use1-az3"}, {"availabilityZone": "us-west-2-lax-1a"}],
)
def barred_zone(s, zone):
    """https://github.com/awslabs/cdk-eks-blueprints/issues/907"""
    vpc_config(s, subnetIds=[subnet.id for subnet in (*s.private, s.subnet("third", "10.0.20.0/24", **zone))])


@case(BLOCK, first=WARN)
def two_vpcs(s):
    vpc_config(s, subnetIds=[s.private[1].id, s.subnet("foreign", "10.1.0.0/24", vpcId=other_vpc(s).id).id])


@case(PASS, why=["outpost", "name", "outside", "unused"])
def served(s, why):
    s.subnet("unused", "10.0.20.0/24", availabilityZone=None, availabilityZoneId="use1-az3")
    if why == "outpost":
        s.cluster.set(outpostConfig={"outpostArns": ["arn"]}, vpcConfig={"subnetIds": [s.private[0].id]})
    elif why == "name":
        s.private[0].set(availabilityZone="us-east-1e")
    elif why == "outside":
        vpc_config(s, subnetIds=[s.subnet("mine", "10.0.21.0/24", vpcId="vpc-0f").id, "subnet-0f"])


@case(PASS, token=SOURCES)
def second_subnet_from_an_unread_resource(s, token):
    vpc_config(s, subnetIds=[s.private[0].id, id_from(s, token, "subnet-0f")])


@case(BLOCK, count=[1, 2])
def one_literal_id(s, count):
    """https://github.com/pulumi/pulumi-eks/issues/311"""
    vpc_config(s, subnetIds=["subnet-0123456789abcdef0"] * count)


@case(PASS)
def two_literal_ids(s):
    vpc_config(s, subnetIds=["subnet-0e", "subnet-0f"])
