"""All the resources in view, and the resolution of references among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .accounts import Accounts
from .candidates import Candidates
from .logic import or_else
from .props import Props
from .resource import Resource, type_in
from .values import ENCRYPTED, HIDDEN, PENDING, Doubt

STACK_REFERENCE = "pulumi:pulumi:StackReference"
DYNAMIC = ("pulumi-nodejs:dynamic", "pulumi-python:dynamic")
_GIVE_ANY_ID = ("aws-native:", "aws:cloudcontrol/", "aws:cloudformation/", "command:", *DYNAMIC)
"""How the types start whose outputs can hold the id of anything."""
_STORE_ANY_ID = ("aws:ssm/parameter", "aws:secretsmanager/", "aws:lambda/invocation", "aws:servicecatalog/")
"""The same for AWS types that only may: they hold whatever they were given."""
_TERRAFORM_MODULE = ":index:Module"
_MOST_CARRIERS = 3
_UNSENT = Doubt("a resource that is read with get() is not shown to policies", "add its stack to external-resources")


class Kind:
    """What a reference can point at, such as a subnet, and how such a resource is recognised. Paths are dotted."""

    def __init__(
        self,
        keys: Mapping[str, Sequence[str]],
        *,
        carriers: Mapping[str, str] | None = None,
        lists: Mapping[str, str] | None = None,
        scopes: Sequence[str] = (),
        named: bool = False,
        vpcs_of: Callable[[Graph, Resource], frozenset[Resource]] | None = None,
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
        """It is known by a name, which unlike an id can repeat between accounts and regions."""
        self.vpcs_of = vpcs_of
        """Gives the VPCs of such a resource, or of one that names it. They tell namesakes apart."""


class Missing(NamedTuple):
    """An id or a name that no resource in view has."""

    kind: Kind
    key: str
    referrer: Resource
    root: str = ""
    """The referrer's top-level property that holds it, if it stands in one by itself."""


class Graph:
    """Resources, and the references among them.

    Args:
        resources: Those of the stack being judged, and of the other stacks in view.
        caveat: Is told of each sign that an unknown value may not be what its edges suggest. It returns the doubt if
            the sign is to be heeded.
        correct_edges: Gives a property's edges from those that the engine recorded.
    """

    def __init__(
        self,
        resources: Iterable[Resource],
        caveat: Callable[[Doubt], Doubt | None] = lambda doubt: None,
        correct_edges: Callable[[Resource, str, list[Resource]], list[Resource]] = lambda resource, key, edges: edges,
    ) -> None:
        self._caveat, self._correct_edges = caveat, correct_edges
        # The engine's order is arbitrary, and findings must not depend on it.
        self.resources = sorted(resources, key=lambda resource: (resource.origin, resource.urn))
        self.accounts = Accounts(self.resources)
        self.missing: dict[tuple[Kind, str, Resource], Missing] = {}
        self._by_urn = {(resource.origin, resource.urn): resource for resource in self.resources}
        self._by_type: dict[str, list[Resource]] = defaultdict(list)
        for resource in self.resources:
            self._by_type[resource.type].append(resource)
        self._indexes: dict[Kind, dict[str, list[Resource]]] = {}
        self._stubs: dict[tuple[object, ...], Resource] = {}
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
            recorded = [self.beside(resource, urn) or _withheld(urn) for urn in urns]
            found = self._edges[resource, key] = self._correct_edges(resource, key, recorded)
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
        traced = self.by_edges(props.resource, props.root or key, kind, doubt, depth, found.sure)
        if found:
            return Candidates.union([found, traced])
        is_list = isinstance(props.raw(key), list) or key.endswith("s")
        if traced.unsure and not is_list:
            traced = traced.worded_as("one")
        elif traced.unsure and any(edge.is_component for edge in self.edges(props.resource, props.root or key)):
            traced = traced.worded_as("some")  # a component's outputs have edges to more than they hold
        if traced.is_complete and is_list and any(map(self._is_in_outside_vpc, traced)):
            # Such a VPC has subnets, groups and tables of its own, whose literal ids leave no edge.
            reason = f"{props.path}{key} of {props.resource} is not known yet, and may also hold ids that exist"
            if self._caveat(doubt._replace(reason=reason)):
                return traced.and_perhaps_more(doubt._replace(reason=reason))
        return traced

    def _is_in_outside_vpc(self, resource: Resource) -> bool:
        has_vpc = or_else(lambda: resource.inputs.text("vpcId"), None) if ":ec2/" in resource.type else None
        return bool(has_vpc) and all(edge.is_stub for edge in self.edges(resource, "vpcId"))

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
        self.missing[kind, key, referrer] = Missing(kind, key, referrer, root)
        scope = (key, kind, *self._reach_of_name(kind, referrer)) if _is_name(kind, key) else (key, kind.named and kind)
        if scope not in self._stubs:
            self._stubs[scope] = Resource.stub(key)
        return Candidates((self._stubs[scope],))

    def _reach_of_name(self, kind: Kind, referrer: Resource) -> tuple[str | None, ...]:
        """The account, and unless it is an IAM name the region, in which the referrer means a name."""
        home = self.accounts.home(referrer)
        return home[:1] if any(":iam/" in token for token in kind.keys) else home

    def find(self, kind: Kind, key: str, referrer: Resource) -> list[Resource]:
        """The resources with this id, ARN or name.

        A name means a resource in the referrer's own account and region. Of several, those of its own stack win.
        """
        matches = self.index(kind).get(key, [])
        if matches and _is_name(kind, key):
            matches = [match for match in matches if self._is_within_reach(kind, referrer, match)]
        if len(matches) > 1:
            matches = [match for match in matches if not match.is_observed] or matches
            matches = [match for match in matches if match.origin == referrer.origin] or matches
            return [match for match in matches if self.accounts.are_together(referrer, match)] or matches
        return matches

    def _is_within_reach(self, kind: Kind, referrer: Resource, match: Resource) -> bool:
        if self.accounts.are_apart(referrer, match):
            return False
        if not kind.vpcs_of or self.accounts.are_together(referrer, match) or match.urn in referrer.dependencies:
            return True  # then a different VPC is a fault
        mine, theirs = kind.vpcs_of(self, referrer), kind.vpcs_of(self, match)
        return not (mine and theirs and mine.isdisjoint(theirs))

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
        if found.is_complete and (other := self.other_source(resource, root, list(found), doubt)):
            return Candidates.one_of(list(found), other, complete=False)
        return found

    def other_source(self, resource: Resource, root: str, candidates: list[Resource], doubt: Doubt) -> Doubt | None:
        """The caveat, if it is heeded, that an unknown value may be the id of none of the candidates."""
        if store := next((edge for edge in self.edges(resource, root) if _may_store_one(edge)), None):
            reason = f"{doubt.reason}, and may come from {store}"
        elif all(it.exists for it in candidates) and {it.urn for it in candidates} <= set(resource.edges_of(root)):
            reason = f"{doubt.reason}, although the id of {candidates[0]} is"
        else:
            return None
        return self._caveat(doubt._replace(reason=reason))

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
    return is_withheld or edge.type.startswith(_GIVE_ANY_ID) or edge.type.endswith(_TERRAFORM_MODULE)


def _may_store_one(edge: Resource) -> bool:
    """An SSM parameter, for one, or a resource of another provider, such as a Terraform module."""
    if edge.type.startswith("aws:"):
        return edge.type.startswith(_STORE_ANY_ID)
    return not edge.type.startswith(("awsx:", "eks:", "pulumi:")) and ("/" in edge.type or edge.provider is not None)


def _is_name(kind: Kind, key: str) -> bool:
    return kind.named and not key.startswith("arn:")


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
