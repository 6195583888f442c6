"""A VPC endpoint has settings that EC2 refuses.

Why: The type is `Gateway` unless you set it, and only S3 and DynamoDB have gateway endpoints. A gateway endpoint takes
route tables, one endpoint for a service on each. An interface endpoint takes security groups, and one subnet in each
zone. Private DNS needs both DNS settings of the VPC, of which `enableDnsHostnames` is off by default, and a host name
that no other endpoint or private zone of the VPC has. For S3 it also needs a gateway endpoint, unless
`privateDnsOnlyForInboundResolverEndpoint` is turned off. The provider checks none of this in a preview.

Example:
    aws.ec2.VpcEndpoint("ecr", vpc_id=vpc.id, service_name="com.amazonaws.us-west-2.ecr.api", subnet_ids=subnet_ids)

Use instead:
    aws.ec2.VpcEndpoint("ecr", vpc_id=vpc.id, service_name="com.amazonaws.us-west-2.ecr.api", subnet_ids=subnet_ids,
                        vpc_endpoint_type="Interface")

Fix: Change the setting that the finding names.

Unconfirmed: That EC2 refuses a service of another region when `serviceRegion` is not set. That no other service has
gained a gateway endpoint.

Errors:
    Endpoint type (Gateway) does not match available service types
    DuplicateSubnetsInSameZone
    Enabling private DNS requires both enableDnsSupport and enableDnsHostnames
    ConflictingDomainExists
    conflicting DNS domain
    To set PrivateDnsOnlyForInboundResolverEndpoint to true, the VPC must have a Gateway endpoint for the service

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpcEndpoint.html
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/583
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/982
    https://github.com/hashicorp/terraform-provider-aws/issues/17269
    https://github.com/hashicorp/terraform-provider-aws/issues/37783
"""

from collections.abc import Callable

from ...model import Endpoint, Vpc, known, listed, passing
from ...model.core.novelty import is_sent
from ...model.reach import endpoints_for, names_of, reports_for
from ...model.reach.dns import turns_off, zone_with_name_of
from ...model.reach.tiers import is_from_component, sharing_a_zone
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("endpoint-settings", Level.MANDATORY, __doc__)

_REFUSED = "EC2 refuses it."
_WITH_GATEWAY = ("s3", "s3express", "dynamodb")
_INTERFACE_ONLY = ("ec2", "ecr.api", "ecr.dkr", "sts", "eks", "eks-auth", "logs", "autoscaling", "elasticloadbalancing")
_INBOUND_ONLY = "dnsOptions.privateDnsOnlyForInboundResolverEndpoint"


def _is_interface_only(endpoint: Endpoint) -> bool:
    return endpoint.is_for_aws_service and any(map(endpoint.is_for, _INTERFACE_ONLY))


@rule.check(Endpoint, local=True)
def wrong_type(endpoint: Endpoint) -> Faults:
    if endpoint.type != "Gateway" or not endpoint.service or any(map(endpoint.is_for, _WITH_GATEWAY)):
        return
    if _is_interface_only(endpoint) or not endpoint.interface_settings():
        yield violation(
            endpoint,
            f"{endpoint} is a gateway endpoint, which is the default type, for {endpoint.service}.",
            effect="EC2 refuses it, since only S3 and DynamoDB have gateway endpoints.",
            fix='set vpcEndpointType to "Interface", and give it subnetIds and securityGroupIds',
            certain=_is_interface_only(endpoint),
            path="vpcEndpointType",
            edits=[Edit(endpoint, "vpcEndpointType", "Interface")],
        )


@rule.check(Endpoint, local=True)
def interface_settings_on_gateway(endpoint: Endpoint) -> Faults:
    if endpoint.type == "Gateway" and not _is_interface_only(endpoint) and (given := endpoint.interface_settings()):
        yield violation(
            endpoint,
            f"{endpoint} is a gateway endpoint, which is the default type, and sets {listed(given)}.",
            effect=_REFUSED,
            fix=f'set vpcEndpointType to "Interface", or remove {listed(given)}',
            path="vpcEndpointType",
            edits=[Edit(endpoint, "vpcEndpointType", "Interface"), *(Edit(endpoint, key) for key in given)],
        )


@rule.check(Endpoint, local=True)
def tables_on_interface(endpoint: Endpoint) -> Faults:
    if endpoint.type == "Interface" and endpoint.lists_tables:
        yield violation(
            endpoint,
            f"{endpoint} is an interface endpoint, and sets routeTableIds.",
            effect=_REFUSED,
            fix="remove routeTableIds: only a gateway endpoint has routes",
            path="routeTableIds",
        )


@rule.check(Endpoint)
def subnets_in_one_zone(endpoint: Endpoint) -> Faults:
    if endpoint.type != "Gateway" and (clash := sharing_a_zone(endpoint.subnets)):
        pair, is_certain = clash
        is_sure = set(endpoint.subnets.sure).issuperset(pair)
        yield violation(
            endpoint,
            f"{endpoint} {'uses' if is_sure else 'may use'} {listed(pair)}, which are both in {pair[0].zone}.",
            effect="EC2 refuses it with DuplicateSubnetsInSameZone.",
            fix="give it one subnet in each zone. Nodes in the zone's other subnets can still reach it",
            certain=is_certain and is_sent(endpoint, "subnetIds"),
            path="subnetIds",
        )


def _all_in_vpc(vpc: Vpc, test: Callable[[Endpoint], bool]) -> list[Endpoint]:
    return [endpoint for endpoint, passes in known(vpc.known_endpoints.sure, test) if passes and endpoint.is_own]


def _has_private_dns(endpoint: Endpoint) -> bool:
    return endpoint.has_private_dns


def _has_no_subnets(endpoint: Endpoint) -> bool:
    return endpoint.type == "Interface" and not endpoint.subnets


@rule.check(Endpoint)
def no_subnets(endpoint: Endpoint) -> Faults:
    if not _has_no_subnets(endpoint):
        return
    alike = endpoint.stack.remembered(_all_in_vpc, endpoint.vpc.one(), _has_no_subnets)
    if reports_for(endpoint, alike):
        yield warning(
            endpoint,
            f"No subnets are given to interface {listed(alike)}.",
            effect="An interface endpoint with no subnets has no address, so nothing can reach it.",
            fix="set subnetIds, and securityGroupIds that admit TCP 443",
            path="subnetIds",
            edits=[Edit(it, "subnetIds") for it in alike],
        )


@rule.check(Endpoint)
def vpc_dns_off(endpoint: Endpoint) -> Faults:
    if not endpoint.has_private_dns:
        return
    vpc = endpoint.vpc.one()
    settings = {"enableDnsSupport": lambda: vpc.has_dns_support, "enableDnsHostnames": lambda: vpc.has_dns_hostnames}
    off = passing(settings, lambda key: not settings[key]())
    if off and reports_for(endpoint, alike := endpoint.stack.remembered(_all_in_vpc, vpc, _has_private_dns)):
        is_new = not all(it.exists for it in alike)
        yield violation(
            vpc,
            f"{vpc} has {listed(off)} off, and private DNS is on for {listed(alike)}.",
            effect="EC2 refuses an endpoint with private DNS there."
            if is_new
            else "Their private names do not resolve.",
            fix=f"turn on {listed(off)}",
            # If the endpoints exist and the program does not say, someone may have turned it on by hand.
            certain=is_new or any(turns_off(vpc, key) for key in off),
            detail=",".join(off),
            edits=[*(Edit(vpc, key, True) for key in off), *(Edit(it, "privateDnsEnabled", False) for it in alike)],
        )


@rule.check(Endpoint)
def private_dns_taken(endpoint: Endpoint) -> Faults:
    if not endpoint.has_private_dns:
        return
    if other := endpoint.earlier_with_private_dns():
        rival, place = f"{other}", Edit(other, "privateDnsEnabled", False)
    elif zone := zone_with_name_of(endpoint):
        rival, place = f"private {zone}", Edit(zone, "vpcs")
    else:
        return
    yield violation(
        endpoint,
        f"{endpoint} has private DNS for {endpoint.service}, and {rival} has that host name in the same VPC.",
        effect="AWS refuses whichever comes second.",
        fix="turn off privateDnsEnabled, or remove one of the two",
        certain=bool(other) or not endpoint.resolves_only_for_inbound_resolver,
        path="privateDnsEnabled",
        detail=names_of([place.target]),
        edits=[Edit(endpoint, "privateDnsEnabled", False), place],
    )


@rule.check(Endpoint)
def table_taken(endpoint: Endpoint) -> Faults:
    if endpoint.type == "Gateway" and (shared := endpoint.tables.where(endpoint.earlier_on_table)):
        table, other = shared.items[0], shared.answers[0]
        is_sure = table in endpoint.tables.sure and table in other.tables.sure
        if not is_sure and is_from_component(table):
            raise endpoint.tables.undecided()
        yield violation(
            endpoint,
            f"{endpoint} and {other} are both for {endpoint.service}, and {'are' if is_sure else 'may be'} both on "
            f"{table}.",
            effect="EC2 refuses the second route to the service.",
            fix="give each route table one endpoint for a service",
            certain=is_sure,
            path="routeTableIds",
            detail=names_of([other]),
            edits=[Edit(endpoint, "routeTableIds"), Edit(other, "routeTableIds")],
        )


@rule.check(Endpoint)
def s3_gateway_first(endpoint: Endpoint) -> Faults:
    if endpoint.exists or not endpoint.resolves_only_for_inbound_resolver:
        return
    vpc = endpoint.vpc.one()
    cause = f"{endpoint} has private DNS for S3 with privateDnsOnlyForInboundResolverEndpoint on, as it is by default"
    gateways = endpoints_for(vpc, "s3").certainly(lambda it: it.type == "Gateway")
    if not gateways:
        yield violation(
            endpoint,
            f"{cause}, and {vpc} has no gateway endpoint for S3.",
            effect=_REFUSED,
            fix=f"set {_INBOUND_ONLY} to false, or add a gateway endpoint",
            certain=not vpc.exists,
            path=_INBOUND_ONLY,
            kind="s3-gateway-missing",
            edits=[Edit(endpoint, _INBOUND_ONLY, False)],
        )
    elif not any(gateway.exists or endpoint.depends_on(gateway) for gateway in gateways.items):
        yield warning(
            endpoint,
            f"{cause}, and does not depend on gateway {gateways}.",
            effect="EC2 refuses it if it is created first.",
            fix="add the gateway endpoint to its dependsOn",
        )


@rule.check(Endpoint)
def service_of_another_region(endpoint: Endpoint) -> Faults:
    region, named = endpoint.resource.region, endpoint.service_region
    if region and named and named != region and not endpoint.sets_service_region and not endpoint.exists:
        yield warning(
            endpoint,
            f"{endpoint} is in {region}, and is for {endpoint.service} with no serviceRegion.",
            effect="EC2 is likely to refuse it.",
            fix=f"use the service's name in {region}, or set serviceRegion",
            path="serviceName",
        )
