"""Resources that the model does not read, and that may add what a network or a cluster seems to lack.

For example, a table with no default route is no fault if a CloudFormation stack is handed the table's id.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...graph import DYNAMIC, Doubt, Resource, known, or_else
from . import tokens
from .cloudformation import may_declare
from .terraform import TerraformModule, terraform_modules
from .unused import sign_of_late_part

if TYPE_CHECKING:
    from .stack import Stack


class _Equivalent(NamedTuple):
    """What other tools call a type that the model reads. Each field is a list of words."""

    cloudformation: str
    """Cloud Control and aws-native use these names too."""
    terraform: str
    joins: str
    """The Terraform properties that name what it is added to."""


_ON_ROLE = "aws_iam_role_policy_attachment aws_iam_role_policy aws_iam_policy_attachment"
_GATEWAY = _Equivalent("EC2::VPCGatewayAttachment", "aws_internet_gateway aws_internet_gateway_attachment", "vpc_id")
_EQUIVALENTS = {
    tokens.ROUTE: _Equivalent("EC2::Route", "aws_route", "route_table_id"),
    tokens.ROUTE_PROPAGATION: _Equivalent(
        "EC2::VPNGatewayRoutePropagation EC2::RouteServerPropagation",
        "aws_vpn_gateway_route_propagation aws_vpc_route_server_propagation",
        "route_table_id",
    ),
    tokens.TABLE_ASSOCIATION: _Equivalent(
        "EC2::SubnetRouteTableAssociation", "aws_route_table_association", "subnet_id"
    ),
    tokens.MAIN_TABLE_ASSOCIATION: _Equivalent("", "aws_main_route_table_association", "vpc_id"),
    tokens.INTERNET_GATEWAY: _GATEWAY,
    tokens.INTERNET_GATEWAY_ATTACHMENT: _GATEWAY._replace(joins="internet_gateway_id"),
    tokens.TRANSIT_ATTACHMENT: _Equivalent(
        "EC2::TransitGatewayAttachment EC2::TransitGatewayVpcAttachment",
        "aws_ec2_transit_gateway_vpc_attachment",
        "vpc_id",
    ),
    tokens.IPV4_BLOCK: _Equivalent(
        "EC2::VPCCidrBlock", "aws_vpc_ipv4_cidr_block_association aws_vpc_ipv6_cidr_block_association", "vpc_id"
    ),
    tokens.SUBNET: _Equivalent("EC2::Subnet", "aws_subnet", "vpc_id"),
    tokens.DHCP_ASSOCIATION: _Equivalent(
        "EC2::VPCDHCPOptionsAssociation", "aws_vpc_dhcp_options_association", "vpc_id"
    ),
    tokens.ENDPOINT: _Equivalent("EC2::VPCEndpoint", "aws_vpc_endpoint", "vpc_id"),
    tokens.ENDPOINT_TABLE: _Equivalent("", "aws_vpc_endpoint_route_table_association", "vpc_endpoint_id"),
    tokens.EIP_ASSOCIATION: _Equivalent(
        "EC2::EIPAssociation", "aws_eip_association", "instance_id network_interface_id"
    ),
    tokens.GROUP_RULE: _Equivalent(
        "EC2::SecurityGroupIngress EC2::SecurityGroupEgress",
        "aws_security_group_rule aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule",
        "security_group_id",
    ),
    tokens.ACL_RULE: _Equivalent("EC2::NetworkAclEntry", "aws_network_acl_rule", "network_acl_id"),
    tokens.ACL_ASSOCIATION: _Equivalent(
        "EC2::SubnetNetworkAclAssociation", "aws_network_acl_association aws_network_acl", "subnet_id subnet_ids"
    ),
    tokens.EC2_TAG: _Equivalent("", "aws_ec2_tag", "resource_id"),
    tokens.ROLE_POLICY_ATTACHMENT: _Equivalent("", _ON_ROLE, "role roles"),
    tokens.ACCESS_ENTRY: _Equivalent("EKS::AccessEntry", "aws_eks_access_entry", "cluster_name"),
    tokens.ADDON: _Equivalent("EKS::Addon", "aws_eks_addon", "cluster_name"),
}
_TABLES = (tokens.ROUTE_TABLE, tokens.DEFAULT_ROUTE_TABLE)
CODE = {
    tokens.COMMAND: ("create", "update", "environment", "stdin"),
    tokens.FUNCTION: ("environment",),
    tokens.INVOCATION: ("input",),
    **dict.fromkeys(
        (tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION, tokens.INSTANCE), ("userData", "userDataBase64")
    ),
}
"""The types that run code of the user's own, and the properties by which that code is handed an id."""
_TERRAFORM_CODE = (
    "aws_instance",
    "aws_launch_template",
    "aws_launch_configuration",
    "aws_lambda_function",
    "aws_cloudformation_stack",
    "null_resource",
    "terraform_data",
)

_Additions = Iterator[tuple[Resource, Resource]]
"""Pairs of a resource that may be added to, and what may add to it."""


class Unread:
    """Finds what, out of the model's view, may attach a resource of one type to another resource."""

    def __init__(self, stack: Stack, token: str) -> None:
        self._stack, self._token = stack, token
        self._anywhere: Resource | None = None
        self._by_target: dict[Resource, Resource] = {}
        if equivalent := _EQUIVALENTS.get(token):
            if names := equivalent.cloudformation.split():
                native = stack.shared(_native_resources)
                self._anywhere = next((it for name in (*names, "") for it in native.get(name.lower(), ())), None)
                self._by_target.update(_handed_to_templates(stack, names))
            for module in stack.shared(terraform_modules):
                self._by_target.update((it, module.resource) for it in _changed_by(stack, module, equivalent))
        if token == tokens.ROUTE:
            self._by_target.update((table, code) for table, code in _handed_to_code(stack) if table.type in _TABLES)

    def doubt(self, target: Resource) -> Doubt | None:
        """Why the target may have more attached to it than the model shows, or None if it cannot."""
        if maker := self._by_target.get(target, self._anywhere):
            return Doubt(f"what {maker} adds to {target} cannot be read", "check it by hand")
        sign = sign_of_late_part(self._stack, self._token, target)
        return self._stack.caveat(sign) if sign else None


def _native_resources(stack: Stack) -> dict[str, list[Resource]]:
    """Resources of aws-native and Cloud Control, by CloudFormation's name in lower case. An unknown name is empty."""
    graph = stack.graph
    found: dict[str, list[Resource]] = defaultdict(list)
    for token in graph.types_from("aws-native:"):
        found["::".join(token.lower().split(":")[1:])] += graph.of_type(token)
    for resource in graph.of_type(tokens.CLOUD_CONTROL):
        name = or_else(lambda: resource.inputs.text("typeName"), None) or ""  # noqa: B023
        found[name.lower().removeprefix("aws::")].append(resource)
    return found


def _handed_to_templates(stack: Stack, names: list[str]) -> _Additions:
    graph = stack.graph
    for template in graph.of_type(tokens.CLOUDFORMATION_STACK):
        if may_declare(graph, template, names):
            for key in ("templateBody", "parameters"):
                yield from ((target, template) for target in graph.edges(template, key))


def _handed_to_code(stack: Stack) -> _Additions:
    """A NAT instance, for one, often writes its own route as it starts."""
    graph = stack.graph
    for code in graph.of_type(*CODE):
        for key in CODE[code.type]:
            yield from ((target, code) for target in graph.edges(code, key))
    modules = [module.resource for module in stack.shared(terraform_modules) if module.of_type(_TERRAFORM_CODE)]
    for code in (*graph.of_type(*graph.types_from(*DYNAMIC)), *modules):
        yield from ((target, code) for target in _handed_to(stack, code))


def _handed_to(stack: Stack, resource: Resource) -> list[Resource]:
    """What a resource depends on. A module also gets what its `ModuleState` child does, in early releases."""
    graph = stack.graph
    users = (resource, *graph.descendants(resource))
    return [target for user in users for urn in user.dependencies if (target := graph.beside(user, urn))]


def _changed_by(stack: Stack, module: TerraformModule, equivalent: _Equivalent) -> Iterator[Resource]:
    """The resources to which a module may add one of this type."""
    children = module.of_type(equivalent.terraform.split())
    # With no children in view, what the module makes is not known.
    is_open = not module.children
    for child in children:
        named = [or_else(partial(child.inputs.texts, key), None) for key in equivalent.joins.split()]
        # Terraform leaves a value out of its plan while it is unknown.
        is_open = is_open or None in named or not any(named)
        yield from (it for names in named for name in names or () for it in stack.shared(_by_id).get(name, ()))
    if is_open:
        handed = _handed_to(stack, module.resource)
        yield from handed
        if children and equivalent.joins == "route_table_id" and not module.of_type(("aws_route_table",)):
            yield from _looked_up_tables(stack, handed)


def _looked_up_tables(stack: Stack, handed: list[Resource]) -> list[Resource]:
    """A module that writes routes, and neither makes a table nor is handed one, looks its tables up."""
    return [] if any(it.type in _TABLES for it in handed) else stack.graph.of_type(*_TABLES)


def _by_id(stack: Stack) -> dict[str, list[Resource]]:
    found: dict[str, list[Resource]] = defaultdict(list)
    for resource in stack.graph.resources:
        keys = ("id", "mainRouteTableId", "defaultSecurityGroupId") if resource.type == tokens.VPC else ("id",)
        for _, value in known(keys, resource.outputs.text):
            found[value].append(resource)
    return found
