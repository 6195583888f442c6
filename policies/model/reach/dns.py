"""What, besides an endpoint's own private DNS, can make an AWS service's host name resolve to a private address."""

from __future__ import annotations

import re

from ...graph import Candidates, Doubt, Undecided, either, known
from ..core import tokens
from ..core.entity import Entity, Link
from ..network.endpoint import REGION, Endpoint, HostedZone
from ..network.vpc import Vpc

_PARTITION_DOMAINS = (
    "amazonaws.com",
    "amazonaws.com.cn",
    "amazonaws.eu",
    "c2s.ic.gov",
    "sc2s.sgov.gov",
    "cloud.adc-e.uk",
    "csp.hci.ic.gov",
    "api.aws",
    "on.aws",
)


class ZoneAssociation(Entity):
    """A `route53.ZoneAssociation`, which makes a private zone answer in one more VPC."""

    TYPES = (tokens.ZONE_ASSOCIATION,)
    vpc = Link(Vpc, "vpcId")
    zone = Link(HostedZone, "zoneId")


class SharedDns(Entity):
    """The association of a Route 53 profile or a resolver rule with a VPC. It does not show which names it answers."""

    label = "Route 53 association"
    TYPES = (tokens.PROFILE_ASSOCIATION, tokens.RESOLVER_RULE_ASSOCIATION)

    @property
    def vpc(self) -> Candidates[Vpc]:
        return self.refer(
            Vpc, self.props, "resourceId" if self.resource.type == tokens.PROFILE_ASSOCIATION else "vpcId"
        )


def _vpc_of(association: ZoneAssociation | SharedDns) -> Candidates[Vpc]:
    return association.vpc


def _listed_vpcs(zone: HostedZone) -> Candidates[Vpc]:
    return zone.vpcs


def _zones_of(vpc: Vpc) -> Candidates[HostedZone]:
    associated = vpc.stack.attached(ZoneAssociation, _vpc_of, vpc.resource).then(lambda it: it.zone)
    return Candidates.union([vpc.stack.attached(HostedZone, _listed_vpcs, vpc.resource), associated])


def shared_dns_of(vpc: Vpc) -> list[SharedDns]:
    """The profiles and resolver rules in view that may be associated with it."""
    return list(vpc.stack.attached(SharedDns, _vpc_of, vpc.resource))


def turns_off(vpc: Vpc, setting: str) -> bool:
    """The program sets `enableDnsSupport` or `enableDnsHostnames` to false, as opposed to leaving it out."""
    return vpc.props.flag(setting) is False


def _host_of(service: str) -> str:
    """`api.ecr` for the service `ecr.api`."""
    return ".".join(reversed(service.split(".")))


def _covers(zone: HostedZone, service: str) -> bool:
    """The zone is named for the service's host, such as `api.ecr.us-west-2.amazonaws.com`, or for a parent of it."""
    name = (zone.name or "").lower().removesuffix(".").replace("-fips", "")
    before, *after = re.split(rf"(?:^|\.){REGION}\.", name, maxsplit=1)
    if not after:
        return name.endswith(_PARTITION_DOMAINS)
    return f".{_host_of(service)}".endswith(f".{before}") if before else True


def is_answered_privately(vpc: Vpc, service: str) -> bool:
    """A private zone of the VPC can point the service's name at an endpoint. Undecided where something else may."""
    return vpc.stack.remembered(_is_answered_privately, vpc, service)


def _is_answered_privately(vpc: Vpc, service: str) -> bool:
    def by_other_means() -> bool:
        others: list[object] = [*shared_dns_of(vpc), *(["the DNS servers in its DHCP options"] * vpc.has_custom_dns)]
        zones = [zone for zone, covers in known(vpc.stack.all(HostedZone), lambda it: _covers(it, service)) if covers]
        if others := others or [zone for zone in zones if not zone.vpcs]:
            raise Undecided(Doubt(f"{others[0]} may answer for AWS services in {vpc}", "check it by hand"))
        if zones and (doubt := vpc.stack.caveat(_associated_elsewhere(zones[0], vpc))):
            raise Undecided(doubt)
        return False

    return either(lambda: _zones_of(vpc).any(lambda zone: _covers(zone, service)), by_other_means)


def _associated_elsewhere(zone: HostedZone, vpc: Vpc) -> Doubt:
    return Doubt(f"another stack may associate {zone} with {vpc}", "add that stack to external-resources")


def zone_with_name_of(endpoint: Endpoint) -> HostedZone | None:
    """A private zone of the endpoint's VPC that has the very name which its private DNS would take."""
    if not (service := endpoint.aws_service):
        return None
    host = ".".join((_host_of(service), endpoint.service_region or "", "amazonaws.com"))
    return endpoint.stack.remembered(_zones_by_name, endpoint.vpc.one()).get(host)


def _zones_by_name(vpc: Vpc) -> dict[str, HostedZone]:
    return {name.lower().removesuffix("."): zone for zone, name in known(_zones_of(vpc).sure, lambda it: it.name)}
