"""What a node needs in order to join without the internet: the cluster's private endpoint, and VPC endpoints."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...graph import Doubt, Undecided, listed, passing
from ..network.endpoint import Endpoint
from ..network.table import RouteTable
from .dns import shared_dns_of
from .node import Client, serves_name
from .obstacle import FixAt

_SUBNETS_MAY_FOLLOW = Doubt(
    "a new endpoint's subnets may be associated inside apply(), which a first preview does not run",
    "preview again once it is deployed",
    pending=True,
)


class Need(NamedTuple):
    """One thing that is lacking. `remedy` has a `{}` for the services or endpoints that need the same done."""

    remedy: str
    subject: object
    place: FixAt | None = None
    certain: bool = True


def unmet_needs(node: Client, table: RouteTable) -> list[Need]:
    """What is known to be lacking. Undecided only if nothing is, and something may be."""
    questions: list[Callable[[], Need | None]] = [
        partial(_private_api, node),
        *(partial(_interface_endpoint, node, service) for service in node.services),
        partial(_s3_endpoint, node, table),
    ]
    return list(passing(questions, lambda question: question()).values())


def remedies(needs: list[Need]) -> str:
    """`add interface endpoints with private DNS for ec2 and ecr.api; turn on …`."""
    subjects = {need.remedy: [it.subject for it in needs if it.remedy == need.remedy] for need in needs}
    return "; ".join(remedy.format(listed(things)) for remedy, things in subjects.items())


def _private_api(node: Client) -> Need | None:
    cluster = node.cluster
    if cluster.has_private_endpoint:
        return None
    return Need("turn on endpointPrivateAccess on {}", cluster, FixAt(cluster, "vpcConfig.endpointPrivateAccess", True))


def _is_usable(endpoint: Endpoint) -> bool:
    if not serves_name(endpoint):
        return False
    if not (endpoint.subnets or endpoint.exists) and (doubt := endpoint.stack.caveat(_SUBNETS_MAY_FOLLOW)):
        raise Undecided(doubt)
    return bool(endpoint.subnets) or endpoint.resource.is_observed


def _interface_endpoint(node: Client, service: str) -> Need | None:
    endpoints = node.endpoints(service)
    if endpoints.any(_is_usable):
        if endpoints.any(lambda it: _is_usable(it) and node.calls(it)):
            return None
        # AWS's documentation and public projects disagree on which FIPS endpoints exist.
        form = "FIPS" if node.uses_fips else "non-FIPS"
        remedy = f"add {form} endpoints for {{}}, since the nodes' image uses the {form} host names"
        return Need(remedy, service, FixAt(endpoints.sure[0], "serviceName"), certain=False)
    if not endpoints.sure:
        # A Route 53 profile or a resolver rule may send the name to something that is not an endpoint of this VPC.
        return Need("add interface endpoints with private DNS for {}", service, certain=not shared_dns_of(node.vpc))
    endpoint = endpoints.sure[0]
    if endpoint.type != "Interface":
        return Need('set vpcEndpointType to "Interface" on {}', endpoint, FixAt(endpoint, "vpcEndpointType"))
    if not endpoint.subnets:
        return Need("give subnetIds to {}", endpoint, FixAt(endpoint, "subnetIds"))
    return Need("turn on privateDnsEnabled on {}", endpoint, FixAt(endpoint, "privateDnsEnabled", True))


def _s3_endpoint(node: Client, table: RouteTable) -> Need | None:
    """ECR keeps the layers of images in S3."""
    endpoints = node.endpoints("s3")
    if endpoints.any(lambda it: it.tables.includes(table) if it.type == "Gateway" else _is_usable(it)):
        return None
    if gateway := next((it for it in endpoints.sure if it.type == "Gateway"), None):
        return Need("add the nodes' route table to routeTableIds of {}", gateway, FixAt(gateway, "routeTableIds"))
    remedy = "add a gateway endpoint for {} on the nodes' route table"
    return Need(remedy, "s3", certain=not shared_dns_of(node.vpc))
