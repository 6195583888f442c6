"""Terraform modules that a program runs through `pulumi package add terraform-module`.

A module is a resource of type `<package>:index:Module`. Each Terraform resource in it shows as a child, such as
`<package>:tf:aws_route`, with Terraform's own property names and no edges.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ...graph import Resource

if TYPE_CHECKING:
    from .stack import Stack

_MODULE, _CHILD = ":index:Module", ":tf:"


class TerraformModule(NamedTuple):
    """A module, with its children by their Terraform type."""

    resource: Resource
    children: dict[str, list[Resource]]

    def of_type(self, names: Iterable[str]) -> list[Resource]:
        return [child for name in names for child in self.children.get(name, ())]


def terraform_modules(stack: Stack) -> list[TerraformModule]:
    graph = stack.graph
    types = graph.types_from("")
    modules = {
        resource: TerraformModule(resource, defaultdict(list))
        for resource in graph.of_type(*(token for token in types if token.endswith(_MODULE)))
    }
    for child in graph.of_type(*(token for token in types if _CHILD in token)):
        if module := next((modules[it] for it in graph.ancestors(child) if it in modules), None):
            module.children[child.type.partition(_CHILD)[2]].append(child)
    return list(modules.values())
