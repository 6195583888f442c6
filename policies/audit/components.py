"""Rewords a fault on a component's child, so that it names the component and the argument that the user wrote."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..graph import listed, or_else
from ..model import Cluster, Entity, FargateProfile, Fleet
from ..model.components import Component
from ..rules import Fault, Rule
from ..rules.fault import Edit
from .component_advice import Advice, special_advice


def in_users_terms(rule: Rule, fault: Fault) -> Fault:
    """The fault's `at`, `kind`, `path` and `detail` stay as they are, since its identity rests on them."""
    involved = dict.fromkeys((fault.at, *(edit.target for edit in fault.places), *_clusters_of(fault.at)))
    children = {entity: component for entity in involved if (component := Component.that_made(entity))}
    if not children:
        return fault
    advice = special_advice(rule.name, fault) or _by_argument(fault, children)
    cause = _with_arguments(_with_components(fault.cause, fault.at, children), fault, children)
    fix = _with_components(advice.fix, None, children)
    return fault._replace(cause=cause, fix=fix, edits=tuple(dict.fromkeys(advice.edits)))


def _clusters_of(entity: Entity) -> tuple[Cluster, ...]:
    """A message about nodes often mentions their cluster."""
    return or_else(lambda: entity.cluster.sure, ()) if isinstance(entity, Fleet | FargateProfile) else ()


def _with_components(text: str, at: Entity | None, children: dict[Entity, Component]) -> str:
    """`cluster "shop-eksCluster"` becomes `eks.Cluster "shop"`. A child with no such name says whose it is."""
    text = f"{text}"
    for child, component in children.items():
        name = component.name_for(child, is_subject=child is at)
        if child is at or not name.startswith(f"{child}"):
            # The name may hold the title, so it is put in only once.
            text = text.replace(f"{child}", name, 1 if f"{child}" in name else -1)
    return text


def _with_arguments(text: str, fault: Fault, children: dict[Entity, Component]) -> str:
    """`serviceIpv4Cidr` becomes `kubernetesServiceIpAddressRange`, where an argument is just a property renamed."""
    for edit in (Edit(fault.at, fault.path), *fault.places):
        component = children.get(edit.target)
        if component and (argument := component.renamed(edit.target.resource, edit.path)):
            spellings = "|".join(map(re.escape, (edit.path, edit.path.rpartition(".")[2])))
            text = re.sub(rf'(?<![\w."/-])({spellings})(?![\w"/-]|\.\w)', argument, text)
    return text


def _by_argument(fault: Fault, children: dict[Entity, Component]) -> Advice:
    """The rule's own advice, and where a component's user follows it."""
    edits: list[Edit] = []
    out_of_reach: list[Edit] = []
    for edit in fault.places:
        if (component := children.get(edit.target)) is None:
            edits.append(edit)
        elif (edit.path or not edits) and (argument := component.argument_for(edit.target.resource, edit.path)):
            is_same = component.renamed(edit.target.resource, edit.path) or argument == edit.path
            edits.append(Edit(component, argument, edit.value if is_same else None))
        else:
            out_of_reach.append(edit)
    fix = _with_arguments(f"{fault.fix}", fault, children).removesuffix(".")
    arguments = [edit for edit in edits if isinstance(edit.target, Component)]
    child, path, _ = best = fault.places[0]
    if best in out_of_reach:
        fix += f". {children[child].way_around(child, path)}"
        edits.append(Edit(children[child]))
    if not all(edit.path in fix and edit.target is children.get(fault.at) for edit in arguments):
        is_main_way = child in children and path and best not in out_of_reach
        fix += f". {'The argument is' if is_main_way else 'It can also be mended with'} {_where(arguments)}"
    return Advice(fix, edits)


def _where(edits: Iterable[Edit]) -> str:
    """`minSize or maxSize of eks.NodeGroupV2 "workers"`."""
    by_component: dict[Entity, dict[str, None]] = {}
    for edit in edits:
        by_component.setdefault(edit.target, {})[edit.path] = None
    places = (f"{listed(arguments, 'or')} of {component}" for component, arguments in by_component.items())
    return ", or ".join(places)
