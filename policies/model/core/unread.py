"""Resources that the model does not read, and that may add what a network or a cluster seems to lack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...graph import DYNAMIC, Doubt, Resource, or_else
from . import tokens
from .cloudformation import may_declare

if TYPE_CHECKING:
    from .stack import Stack

_EQUIVALENTS = {
    tokens.ROUTE: ("EC2::Route",),
    tokens.ROUTE_PROPAGATION: ("EC2::VPNGatewayRoutePropagation", "EC2::RouteServerPropagation"),
    tokens.TABLE_ASSOCIATION: ("EC2::SubnetRouteTableAssociation",),
    tokens.INTERNET_GATEWAY: ("EC2::VPCGatewayAttachment",),
    tokens.INTERNET_GATEWAY_ATTACHMENT: ("EC2::VPCGatewayAttachment",),
    tokens.IPV4_BLOCK: ("EC2::VPCCidrBlock",),
    tokens.SUBNET: ("EC2::Subnet",),
    tokens.DHCP_ASSOCIATION: ("EC2::VPCDHCPOptionsAssociation",),
    tokens.ENDPOINT: ("EC2::VPCEndpoint",),
    tokens.EIP_ASSOCIATION: ("EC2::EIPAssociation",),
    tokens.GROUP_RULE: ("EC2::SecurityGroupIngress", "EC2::SecurityGroupEgress"),
    tokens.ACL_RULE: ("EC2::NetworkAclEntry",),
    tokens.ACL_ASSOCIATION: ("EC2::SubnetNetworkAclAssociation",),
    tokens.ACCESS_ENTRY: ("EKS::AccessEntry",),
}
"""CloudFormation's names for the types that the model reads. Cloud Control and aws-native use them too."""
_CODE = {
    tokens.COMMAND: ("create", "update", "environment", "stdin"),
    tokens.FUNCTION: ("environment",),
    tokens.INVOCATION: ("input",),
    **dict.fromkeys(
        (tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION, tokens.INSTANCE), ("userData", "userDataBase64")
    ),
}
"""What runs code of the user's own, and the properties by which it is handed an id."""


class Unread:
    """What may make the equivalent of one type, and so attach it to something."""

    def __init__(self, stack: Stack, token: str) -> None:
        self._anywhere: Resource | None = None
        self._by_target: dict[Resource, Resource] = {}
        if names := _EQUIVALENTS.get(token):
            singles = stack.shared(_singles)
            self._anywhere = next((single for name in (*names, "") for single in singles.get(name.lower(), ())), None)
            self._by_target.update(_handed_to_templates(stack, names))
        if token == tokens.ROUTE:
            tables = (tokens.ROUTE_TABLE, tokens.DEFAULT_ROUTE_TABLE)
            self._by_target.update((target, code) for target, code in _handed_to_code(stack) if target.type in tables)

    def doubt(self, target: Resource) -> Doubt | None:
        maker = self._by_target.get(target, self._anywhere)
        return Doubt(f"what {maker} adds to {target} cannot be read", "check it by hand") if maker else None


def _singles(stack: Stack) -> dict[str, list[Resource]]:
    """Resources of aws-native and Cloud Control, by CloudFormation's name in lower case. An unknown name is empty."""
    graph = stack.graph
    found: dict[str, list[Resource]] = defaultdict(list)
    for token in graph.types_from("aws-native:"):
        found["::".join(token.lower().split(":")[1:])] += graph.of_type(token)
    for resource in graph.of_type(tokens.CLOUD_CONTROL):
        name = or_else(lambda: resource.inputs.text("typeName"), None) or ""  # noqa: B023
        found[name.lower().removeprefix("aws::")].append(resource)
    return found


def _handed_to_templates(stack: Stack, names: tuple[str, ...]) -> Iterator[tuple[Resource, Resource]]:
    graph = stack.graph
    for template in graph.of_type(tokens.CLOUDFORMATION_STACK):
        if may_declare(graph, template, names):
            for key in ("templateBody", "parameters"):
                yield from ((target, template) for target in graph.edges(template, key))


def _handed_to_code(stack: Stack) -> Iterator[tuple[Resource, Resource]]:
    """A NAT instance, for one, often writes its own route as it starts."""
    graph = stack.graph
    for code in graph.of_type(*_CODE):
        for key in _CODE[code.type]:
            yield from ((target, code) for target in graph.edges(code, key))
    for code in graph.of_type(*graph.types_from(*DYNAMIC)):
        yield from ((target, code) for urn in code.dependencies if (target := graph.beside(code, urn)))
