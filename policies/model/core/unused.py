"""Signs that a program makes more resources inside `apply()`, which a preview does not run while its ids are unknown.

The sign is a new resource that nothing uses, such as a network ACL with no subnets: what uses it may be yet to come.
Routes and their associations have signs of their own, in `network/late.py`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from ...graph import Candidates, Doubt, Props, Resource, known, or_else
from . import tokens

if TYPE_CHECKING:
    from .stack import Stack

T = TypeVar("T")

_ATTACHED_BY = {
    tokens.EIP: ("instance", "networkInterface"),
    tokens.ACL: ("subnetIds",),
    tokens.INTERNET_GATEWAY: ("vpcId",),
}
"""The properties by which a resource is put to use without any other resource naming it."""
_WAITS_FOR = {
    tokens.EIP_ASSOCIATION: (tokens.EIP, "its association"),
    tokens.ACL_ASSOCIATION: (tokens.ACL, "its associations"),
    tokens.INTERNET_GATEWAY: (tokens.INTERNET_GATEWAY, "its attachment"),
}
"""For a type that may come late: the type that shows it by being unused, and what the message calls the late part."""
_RULES = (tokens.ACL_RULE, tokens.GROUP_RULE, tokens.INGRESS_RULE, tokens.EGRESS_RULE)
_HTTPS = 443


def made_in_apply(unused: object, parts: str) -> Doubt:
    """The doubt that an unused resource raises about the parts that would use it."""
    reason = f"nothing uses {unused} yet, so {parts} may be made inside apply(), which this preview cannot run"
    return Doubt(reason, "preview again once it is deployed", pending=True)


def with_caveat(stack: Stack, found: Candidates[T], sign: Doubt | None) -> Candidates[T]:
    """The same set. Given a sign, a cautious model takes it to have more members than it shows."""
    doubt = stack.caveat(sign) if sign else None
    return found.doubting(doubt) if doubt else found


def sign_of_late_part(stack: Stack, token: str, target: Resource) -> Doubt | None:
    """A sign that a resource of type `token` will be attached to the target during the update."""
    if token == tokens.ENDPOINT_TABLE:
        return made_in_apply(target, "its associations") if _is_unused(stack, target, "routeTableIds") else None
    if token == tokens.ENDPOINT:
        group = stack.shared(_unused_endpoint_group)
        return made_in_apply(group, "VPC endpoints") if group else None
    if token in _WAITS_FOR:
        unused_type, parts = _WAITS_FOR[token]
        unused = first_unused(stack, unused_type)
        return made_in_apply(unused, parts) if unused else None
    return None


def first_unused(stack: Stack, token: str) -> Resource | None:
    """A new Elastic IP, network ACL or internet gateway that is attached to nothing."""
    return stack.remembered(_first_unused, stack, token)


def _first_unused(stack: Stack, token: str) -> Resource | None:
    return next((it for it in stack.graph.of_type(token) if _is_unused(stack, it, *_ATTACHED_BY[token])), None)


def _is_unused(stack: Stack, resource: Resource, *attached_by: str) -> bool:
    if resource.exists or or_else(lambda: any(map(resource.inputs.may_be_set, attached_by)), True):
        return False
    # awsx and pulumi-eks make some resources whether or not they are needed.
    if any(it.type.startswith(("awsx:", "eks:")) for it in stack.graph.ancestors(resource)):
        return False
    return all(user.type in _RULES for user in stack.shared(_users).get(resource, ()))


def _unused_endpoint_group(stack: Stack) -> Resource | None:
    """A new security group that admits HTTPS and that nothing uses, as one for interface endpoints would."""
    for group in stack.graph.of_type(tokens.SECURITY_GROUP):
        if _is_unused(stack, group) and _HTTPS in _first_ports(stack, group):
            return group
    return None


def _first_ports(stack: Stack, group: Resource) -> Iterator[int]:
    rules: list[Props] = [*group.inputs.blocks("ingress"), *(it.inputs for it in stack.shared(_users).get(group, ()))]
    return (port for _, port in known(rules, lambda rule: rule.number("fromPort")))


def _users(stack: Stack) -> dict[Resource | None, list[Resource]]:
    """For each resource, those that depend on it."""
    users: dict[Resource | None, list[Resource]] = defaultdict(list)
    for resource in stack.graph.resources:
        for urn in resource.dependencies:
            users[stack.graph.beside(resource, urn)].append(resource)
    return users
