"""The stacks behind a stack's `StackReference` resources."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..graph import Resource, Secret, or_else
from ..graph.graph import STACK_REFERENCE
from ..graph.resource import type_in
from ..model import Stack, read_types
from .estate import outside_references


def project_and_stack(name: str, referrer: str) -> str:
    """`project/stack` for a name as Pulumi takes it. `prod` and `acme/prod` are in the referring stack's project."""
    parts = name.split("/")
    return "/".join(parts[-2:]) if len(parts) > 2 else f"{referrer.partition('/')[0]}/{parts[-1]}"


def recorded_names(resources: Iterable[Resource]) -> dict[str, str]:
    """The stack that each reference names, by the reference's URN. A state holds these, and the engine sends none."""
    names = {it.urn: or_else(lambda: it.inputs.text("name"), None) for it in resources if it.type == STACK_REFERENCE}  # noqa: B023
    return {urn: name for urn, name in names.items() if name and not isinstance(name, Secret)}


def wanted_stacks(resources: list[Resource], state: Callable[[], Iterable[Resource]]) -> dict[str, set[str]]:
    """Each stack that supplies an id which a rule reads, with those ids.

    A reference's logical name is its stack's name, unless the state records another.
    """
    types = read_types()
    if not any(it.type in types and _references_in(it.dependencies) for it in resources):
        return {}
    by_urn: dict[str, set[str]] = {}
    for missing in outside_references(Stack(resources, resources[0].origin)):
        referrer = missing.referrer
        for urn in _references_in(referrer.edges_of(missing.root) if missing.root else referrer.dependencies):
            by_urn.setdefault(urn, set()).add(missing.key)
    names = recorded_names(state()) if by_urn else {}
    wanted: dict[str, set[str]] = {}
    for urn, keys in sorted(by_urn.items()):
        wanted.setdefault(names.get(urn) or urn.split("::", 3)[3], set()).update(keys)
    return wanted


def _references_in(urns: Iterable[str]) -> list[str]:
    return [urn for urn in urns if STACK_REFERENCE in urn and type_in(urn) == STACK_REFERENCE]
