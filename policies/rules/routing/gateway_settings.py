"""A NAT gateway, an internet gateway or a transit gateway attachment has settings that EC2 refuses.

Why: The provider lets these through, so they fail halfway through the update. A zonal NAT gateway needs a subnet,
and a public one also an Elastic IP of its own. A regional one takes neither. A VPC takes one internet gateway, and one
attachment to each transit gateway. An attachment takes one subnet in each zone, and none that is IPv6-only or in a
Local Zone. The subnets of an attachment that exists only warn, unless the update is known to change them.

Example:
    aws.ec2.NatGateway("nat-a", subnet_id=public_a.id, allocation_id=eip.id)
    aws.ec2.NatGateway("nat-b", subnet_id=public_b.id, allocation_id=eip.id)

Use instead:
    aws.ec2.NatGateway("nat-a", subnet_id=public_a.id, allocation_id=eip_a.id)
    aws.ec2.NatGateway("nat-b", subnet_id=public_b.id, allocation_id=eip_b.id)

Fix: Give each NAT gateway its own Elastic IP, and each attachment one subnet for each zone.

Errors:
    Resource.AlreadyAssociated
    Elastic IP address is already associated
    Failure associating EIP: AuthFailure
    already has an internet gateway attached
    DuplicateSubnetsInSameZone
    DuplicateTransitGatewayAttachment

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/natgateway/
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateTransitGatewayVpcAttachment.html
    https://docs.aws.amazon.com/vpc/latest/tgw/tgw-vpc-attachments.html
    https://github.com/gardener/gardener-extension-provider-aws/issues/429
    https://github.com/hashicorp/terraform-provider-aws/issues/3572
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/282
"""

from collections.abc import Callable

from ...model import InternetGateway, NatGateway, Subnet, listed, passing
from ...model.core.novelty import is_sent
from ...model.network import TransitAttachment
from ...model.network.claims import earlier_claimant
from ...model.reach.tiers import may_be_any_tier, sharing_a_zone
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("gateway-settings", Level.MANDATORY, __doc__)

_REFUSED = "EC2 refuses it, and the update fails."
_UNFIT_SUBNETS: dict[str, tuple[str, Callable[[Subnet], bool]]] = {
    "ipv6-only-subnet": ("with no IPv4 block", lambda subnet: subnet.is_ipv6_native),
    "local-zone-subnet": ("in a Local Zone", lambda subnet: subnet.zone.is_edge and not subnet.zone.is_wavelength),
}


@rule.check(NatGateway, local=True)
def missing_setting(gateway: NatGateway) -> Faults:
    # A change to any of these replaces the gateway, so one that exists cannot lack them.
    if gateway.is_regional:
        needed = {"vpcId": ("regional", "set vpcId")}
    else:
        needed = {"subnetId": ("zonal", "set subnetId, or set availabilityMode to regional")}
        if not gateway.is_private:
            needed["allocationId"] = (
                "public",
                "give it an Elastic IP as allocationId, or set connectivityType to private",
            )
    for path, (sort, fix) in needed.items():
        if gateway.lacks(path):
            yield violation(gateway, f"{gateway} is {sort}, and has no {path}.", effect=_REFUSED, fix=fix, path=path)


@rule.check(NatGateway, local=True)
def zonal_setting(gateway: NatGateway) -> Faults:
    if not gateway.is_regional:
        return
    fixes = {"subnetId": "remove it", "allocationId": "remove it, or move it to availabilityZoneAddresses"}
    for path in passing(fixes, gateway.sets):
        yield violation(
            gateway, f"{gateway} is regional, and sets {path}.", effect=_REFUSED, fix=fixes[path], path=path
        )


@rule.check(NatGateway)
def address_in_use(gateway: NatGateway) -> Faults:
    for eip in gateway.eips.exactly():
        path = "allocationId" if eip in gateway.eip.sure else "secondaryAllocationIds"
        detail = "" if path == "allocationId" else eip.resource.name
        if rival := earlier_claimant(gateway, eip.nat_gateways):
            yield violation(
                gateway,
                f"{gateway} uses {eip}, which {rival} has too.",
                effect="The second gateway fails with Resource.AlreadyAssociated.",
                fix="give it an Elastic IP of its own",
                path=path,
                detail=detail,
            )
        elif eip.is_own and (holders := [it for it in eip.interface.sure if it.resource is not gateway.resource]):
            yield violation(
                gateway,
                f"{gateway} uses {eip}, which is also attached to {holders[0].resource}.",
                effect="Only one can have it, so this update or the next one fails.",
                fix="leave instance and networkInterface off the Elastic IP",
                certain=not holders[0].resource.is_stub,
                path=path,
                kind="address-attached",
                detail=detail,
                edits=[Edit(eip, eip.interface_key), Edit(gateway, path)],
            )


@rule.check(InternetGateway)
def second_internet_gateway(gateway: InternetGateway) -> Faults:
    for vpc in gateway.vpc.sure:
        if rival := earlier_claimant(gateway, vpc.known_internet_gateways):
            yield violation(
                gateway,
                f"{gateway} is attached to {vpc}, which already has {rival}.",
                effect=_REFUSED,
                fix="remove it, and route to the other one",
                path="vpcId",
            )


@rule.check(TransitAttachment)
def second_attachment(attachment: TransitAttachment) -> Faults:
    vpc, gateway = attachment.vpc.one(), attachment.gateway.one()
    if rival := earlier_claimant(attachment, vpc.attachments_to(gateway)):
        yield violation(
            attachment,
            f"{attachment} joins {vpc} to {gateway}, as {rival} already does.",
            effect="EC2 refuses the second with DuplicateTransitGatewayAttachment.",
            fix="remove it, and list its subnets in the other one",
            path="vpcId",
        )


@rule.check(TransitAttachment)
def subnets_in_one_zone(attachment: TransitAttachment) -> Faults:
    if clash := sharing_a_zone(attachment.subnets):
        pair, is_certain = clash
        has = "has" if all(subnet in attachment.subnets.sure for subnet in pair) else "may have"
        yield violation(
            attachment,
            f"{attachment} {has} {listed(pair)}, which are both in {pair[0].zone}.",
            effect="EC2 refuses it with DuplicateSubnetsInSameZone.",
            fix="list one subnet for each zone. It serves every subnet of that zone",
            certain=is_certain and is_sent(attachment, "subnetIds"),
            path="subnetIds",
        )


@rule.check(TransitAttachment)
def unfit_subnet(attachment: TransitAttachment) -> Faults:
    found = passing(_UNFIT_SUBNETS, lambda kind: attachment.subnets.where(_UNFIT_SUBNETS[kind][1]))
    for kind, subnets in found.items():
        if subnets.certain or not may_be_any_tier(attachment.subnets):
            yield violation(
                attachment,
                f"{attachment} {subnets.uses}, {_UNFIT_SUBNETS[kind][0]}.",
                effect=_REFUSED,
                fix="use subnets that have an IPv4 block and are in the region's own zones",
                certain=subnets.certain and is_sent(attachment, "subnetIds"),
                path="subnetIds",
                kind=kind,
            )
