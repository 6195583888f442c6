"""What the cases of this area share."""


def nat_gateway(s, name, subnet):
    return s.add("ec2.NatGateway", name, subnetId=subnet.id, allocationId=s.add("ec2.Eip", name).id)


def attachment(s, name="hub", **inputs):
    defaults = {"vpcId": s.vpc.id, "transitGatewayId": "tgw-01", "subnetIds": [subnet.id for subnet in s.private]}
    return s.add("ec2transitgateway.VpcAttachment", name, **defaults | inputs)


def attached(s, gateway="tgw-01"):
    """The id of a transit gateway, taken from its attachment to the VPC."""
    return attachment(s, gateway, transitGatewayId=gateway)["transitGatewayId"]


def added_later(*resources):
    """They stay new when the rest of the stack is deployed."""
    for resource in resources:
        resource.recorded["id"] = ""
