"""All the resources in view, and the resolution of references among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .candidates import Candidates
from .props import Props
from .resource import Resource, type_in
from .values import ENCRYPTED, HIDDEN, PENDING, Doubt

STACK_REFERENCE = "pulumi:pulumi:StackReference"
DYNAMIC = ("pulumi-nodejs:dynamic", "pulumi-python:dynamic")
_GIVE_ANY_ID = ("aws-native:", "aws:cloudcontrol/", "aws:cloudformation/", "command:", *DYNAMIC)
"""How the types start whose outputs can hold the id of anything."""
_MOST_CARRIERS = 3
_UNSENT = Doubt("a resource that is read with get() is not shown to policies", "add its stack to external-resources")


class Kind:
    """What a reference can name. Paths are dotted."""

    def __init__(
        self,
        keys: Mapping[str, Sequence[str]],
        *,
        carriers: Mapping[str, str] | None = None,
        lists: Mapping[str, str] | None = None,
        scopes: Sequence[str] = (),
        named: bool = False,
    ) -> None:
        self.keys = keys
        """For each type, the properties by which it is known."""
        self.carriers = {**(carriers or {}), **(lists or {})}
        """Types that hold such a reference themselves, so that an edge to one passes it on."""
        self.lists = lists or {}
        """Those carriers that hold a list, of which the value may be any part."""
        self.scopes = frozenset(scopes)
        """Types by which, or by whose children, a program looks one up. That leaves no edge to the result."""
        self.named = named
        """It is known by a name, which unlike an id can repeat between stacks and regions."""


class Missing(NamedTuple):
    """An id or a name that no resource in view has."""

    kind: Kind
    key: str
    referrer: Resource


class Graph:
    def __init__(self, resources: Iterable[Resource]) -> None:
        # The engine's order is arbitrary, and findings must not depend on it.
        self.resources = sorted(resources, key=lambda resource: (resource.origin, resource.urn))
        self.missing: dict[tuple[Kind, str, Resource], Missing] = {}
        self._by_urn = {(resource.origin, resource.urn): resource for resource in self.resources}
        self._by_type: dict[str, list[Resource]] = defaultdict(list)
        for resource in self.resources:
            self._by_type[resource.type].append(resource)
        self._indexes: dict[Kind, dict[str, list[Resource]]] = {}
        self._stubs: dict[tuple[Kind | None, str], Resource] = {}
        self._edges: dict[tuple[Resource, str], list[Resource]] = {}
        self._carried: dict[tuple[Resource, Kind, int], Candidates[Resource]] = {}
        self._children: dict[Resource | None, list[Resource]] = {}
        self._reach: dict[tuple[Resource, bool], dict[Resource, bool]] = {}

    def of_type(self, *types: str) -> list[Resource]:
        return [resource for token in types for resource in self._by_type.get(token, ())]

    def types_from(self, *prefixes: str) -> list[str]:
        return [token for token in self._by_type if token.startswith(prefixes)]

    def beside(self, resource: Resource, urn: str) -> Resource | None:
        """The resource with this URN in the same stack."""
        return self._by_urn.get((resource.origin, urn))

    def ancestors(self, resource: Resource) -> Iterator[Resource]:
        seen = {resource}
        while (parent := self.beside(resource, resource.parent)) and parent not in seen:
            yield parent
            seen.add(resource := parent)

    def descendants(self, resource: Resource) -> list[Resource]:
        if not self._children:
            for child in self.resources:
                self._children.setdefault(self.beside(child, child.parent), []).append(child)
        found = [resource]
        for member in found:
            found += (child for child in self._children.get(member, ()) if child is not resource)
        return found[1:]

    def edges(self, resource: Resource, key: str) -> list[Resource]:
        """What a top-level property was computed from. Resources that the engine withholds come as stubs."""
        found = self._edges.get((resource, key))
        if found is None:
            urns = sorted(set(resource.edges_of(key)))
            found = self._edges[resource, key] = [self.beside(resource, urn) or _withheld(urn) for urn in urns]
        return found

    def depends_on(self, resource: Resource, target: Resource, *, through_parents: bool = False) -> bool:
        """By any chain of dependencies. Answers are kept per target, so many questions cost one walk."""
        reaches = self._reach.get((target, through_parents))
        if reaches is None:
            reaches = self._reach[target, through_parents] = {target: True}
        holders = {holder.urn for holder in self.ancestors(target)} if through_parents else ()
        seen, todo = {resource}, [resource]
        while todo:
            current = todo.pop()
            if reaches.get(current) or any(urn in holders for urn in current.dependencies):
                reaches[resource] = True
                return True
            if current in reaches:
                continue
            for urn in (*current.dependencies, current.parent) if through_parents else current.dependencies:
                if (dependency := self.beside(current, urn)) and dependency not in seen:
                    seen.add(dependency)
                    todo.append(dependency)
        reaches.update(dict.fromkeys(seen, False))
        return False

    def index(self, kind: Kind) -> Mapping[str, list[Resource]]:
        """The resources of a kind, by each id, ARN and name that is known for them."""
        index = self._indexes.get(kind)
        if index is None:
            index = self._indexes[kind] = {}
            for token, paths in kind.keys.items():
                for resource in self._by_type.get(token, ()):
                    for key in dict.fromkeys(_keys_of(resource, paths)):
                        index.setdefault(key, []).append(resource)
        return index

    def resolve(self, props: Props, key: str, kind: Kind, depth: int = 0) -> Candidates[Resource]:
        """What one id, or a list of them, refers to: by id or name where it is known, and else by edges."""
        if props.doubt:
            pending = props.doubt.pending and props.root
            return (
                self.by_edges(props.resource, props.root, kind, props.doubt, depth)
                if pending
                else Candidates.unknown(props.doubt)
            )
        named: list[Candidates[Resource]] = []
        unknown = None
        for value in props.elements(key):
            if isinstance(value, str):
                named.append(self.lookup(kind, value, props.resource, props.root or key))
            elif value is PENDING or value is ENCRYPTED or value is HIDDEN:
                unknown = value
        found = Candidates.union(named)
        if unknown is None:
            return found
        doubt = props.doubt_about(key, unknown)
        if unknown is not PENDING:
            return found.doubting(doubt)
        return Candidates.union(
            [found, self.by_edges(props.resource, props.root or key, kind, doubt, depth, found.sure)]
        )

    def lookup(self, kind: Kind, key: str, referrer: Resource, root: str = "") -> Candidates[Resource]:
        """The resource with this id or name, or else a stub for it."""
        matches = self.find(kind, key, referrer)
        if len(matches) > 1:
            if not kind.named:
                return Candidates(matches[:1])
            edges = self.edges(referrer, root)
            doubt = Doubt(f"several resources are named {key}", "refer to the resource, not to its name")
            return Candidates.one_of([match for match in matches if match in edges] or matches, doubt)
        if matches:
            return Candidates(matches)
        self.missing[kind, key, referrer] = Missing(kind, key, referrer)
        scope = (kind if kind.named else None, key)
        if scope not in self._stubs:
            self._stubs[scope] = Resource.stub(key)
        return Candidates((self._stubs[scope],))

    def find(self, kind: Kind, key: str, referrer: Resource) -> list[Resource]:
        """The resources with this id or name. Those of the referrer's own stack win."""
        matches = self.index(kind).get(key, [])
        if kind.named and matches and (region := referrer.region):
            matches = [match for match in matches if match.region in (region, None) or ":iam/" in match.type]
        if len(matches) > 1:
            declared = [match for match in matches if not match.is_observed] or matches
            return [match for match in declared if match.origin == referrer.origin] or declared
        return matches

    def by_edges(
        self, resource: Resource, root: str, kind: Kind, doubt: Doubt, depth: int = 0, taken: Sequence[Resource] = ()
    ) -> Candidates[Resource]:
        """The candidates for an unknown value. Edges are a superset, and can be absent."""
        edges = self.edges(resource, root)
        found = self._among([edge for edge in edges if not edge.is_stub], kind, doubt, depth, taken)
        if found is None:
            inside = [child for edge in edges if edge.is_component for child in self.descendants(edge)]
            found = self._among(inside, kind, doubt, depth, taken)
        if found is None:
            return Candidates.unknown(doubt)
        if any(_hides_one(kind, edge) for edge in edges):
            return Candidates.one_of(list(found), doubt, complete=False)
        return found

    def _among(
        self, sources: list[Resource], kind: Kind, doubt: Doubt, depth: int, taken: Sequence[Resource]
    ) -> Candidates[Resource] | None:
        if direct := [source for source in sources if source.type in kind.keys and source not in taken]:
            is_direct = any("id" in kind.keys[source.type] for source in direct)
            is_looked_up = not is_direct and any(kind.scopes & {it.type, type_in(it.parent)} for it in sources)
            return Candidates.one_of(direct, doubt, complete=not is_looked_up)
        carriers = [source for source in sources if source.type in kind.carriers]
        if not carriers or depth >= _MOST_CARRIERS:
            return None
        carried = [self._carried_by(carrier, kind, depth) for carrier in carriers]
        options = [item for found in carried for item in found]
        return Candidates.one_of(options, doubt, complete=bool(options) and all(it.is_complete for it in carried))

    def _carried_by(self, carrier: Resource, kind: Kind, depth: int) -> Candidates[Resource]:
        found = self._carried.get((carrier, kind, depth))
        if found is None:
            path = tuple(kind.carriers[carrier.type].split("."))
            holder = carrier.inputs.at(path)
            found = self.resolve(holder, path[-1], kind, depth + 1)
            if carrier.type in kind.lists and any(item.exists for item in found):
                # Beside things that exist, the program can name others by literal ids, which leave no edge.
                found = found.doubting(holder.doubt_about(path[-1], PENDING))
            self._carried[carrier, kind, depth] = found
        return found


def _hides_one(kind: Kind, edge: Resource) -> bool:
    """The edge may supply something of this kind that is not in view."""
    is_withheld = edge.is_stub and (edge.type in kind.keys or edge.type == STACK_REFERENCE)
    return is_withheld or edge.type.startswith(_GIVE_ANY_ID)


def _keys_of(resource: Resource, paths: Sequence[str]) -> Iterator[str]:
    for dotted in paths:
        *outer, last = dotted.split(".")
        holders = [resource.outputs, resource.inputs] if dotted == "name" else [resource.outputs]
        for step in outer:
            holders = [inner for holder in holders for inner in holder.blocks(step)]
        for holder in holders:
            if not holder.doubt and isinstance(key := holder.raw(last), str) and key:
                yield key


def _withheld(urn: str) -> Resource:
    resource = Resource(urn, type_in(urn), urn.rpartition("::")[2], _UNSENT)
    resource.is_stub = True
    return resource
