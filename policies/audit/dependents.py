"""Blocks the stack that causes a break: a fault that this change brings about in a listed stack is reported here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..config import Config
from ..graph import Resource, listed
from ..model import Entity, RouteTable, Stack, Subnet, read_types
from ..model.core import tokens
from ..model.core.novelty import alters
from ..rules import Edit, Rule
from ..sources.gather import Surroundings
from .caveats import confirmed
from .checks import Raised, Run
from .components import in_users_terms
from .history import dated
from .ledger import Ledger
from .root_causes import without_symptoms
from .subject import Subject

_HAVE_NODES = (tokens.NODE_GROUP, tokens.SCALING_GROUP, tokens.FARGATE_PROFILE)


def breaks_elsewhere(
    model: Stack, subject: Subject, old: list[Resource], around: Surroundings, config: Config
) -> Iterator[Raised]:
    """One fault for each rule, broken stack and resource of this stack that is to blame."""
    change = _Change(model, old)
    # One cluster's nodes do not bear on another's. Leaving them out keeps the work in line with the number of stacks.
    shared = {name: it for name, it in around.stacks.items() if not any(each.type in _HAVE_NODES for each in it)}
    for name in around.listed:
        victim = around.stacks[name]
        rest = [*around.observed, *(it for stack in (shared | {name: victim}).values() for it in stack)]
        after = Stack([*subject.resources, *rest], victim[0].origin)
        faults = without_symptoms(confirmed(Run(after, config).rules(config.active), config), config)
        excuses = Ledger(config, name, subject.organization, after)
        faults = [it for it in faults if not excuses.excuse(it.rule, it.at, it.fault.id)]
        grouped: dict[tuple[Rule, Resource], list[Raised]] = defaultdict(list)
        for raised in dated(faults, Stack([*old, *rest], after.origin), config) if faults else ():
            if not raised.is_deployed:
                grouped[raised.rule, change.culprit_of(raised)].append(raised)
        for (_, culprit), broken in grouped.items():
            yield change.blame(culprit, name, broken)


def _places(raised: Raised) -> list[Edit]:
    """Where a fault can be mended, and then the VPCs there, since an endpoint or a gateway belongs to one."""
    places = [*raised.fault.places, Edit(raised.fault.at, raised.fault.path)]
    vpcs = (vpc for it in places if isinstance(it.target, (RouteTable, Subnet)) for vpc in it.target.vpc.sure)
    return [*places, *map(Edit, vpcs)]


class _Change:
    def __init__(self, model: Stack, old: list[Resource]) -> None:
        self._model = model
        own = [it for it in model.graph.resources if it.origin == model.origin]
        self._root = min(own, key=lambda resource: (bool(resource.parent), resource.urn))
        self._earlier = {resource: model.earlier(resource) for resource in own}
        kept, types = set(self._earlier.values()), read_types()
        self._removed_from: dict[str, list[Resource]] = defaultdict(list)
        """The routes, rules and the like that it deletes, by the URN of what they were attached to."""
        self._added_to: dict[str, list[Resource]] = defaultdict(list)
        self._removed = [it for it in old if it not in kept and it.type in types]
        self._added = [it for it in own if it.type in types and it.type.startswith("aws:") and not it.exists]
        for index, resources in ((self._removed_from, self._removed), (self._added_to, self._added)):
            for resource in resources:
                for target in (*resource.dependencies, *self._named_by(resource)):
                    index[target].append(resource)

    @staticmethod
    def _named_by(resource: Resource) -> list[str]:
        """A route or an association can also name another stack's table or subnet, by id."""
        values = () if resource.inputs.doubt else map(resource.inputs.raw, ("routeTableId", "subnetId", "vpcId"))
        return [value for value in values if isinstance(value, str)]

    def _attached(self, index: dict[str, list[Resource]], target: Resource) -> list[Resource]:
        key = None if target.outputs.doubt else target.outputs.raw("id")
        return index.get(target.urn) or (index.get(key, []) if isinstance(key, str) else [])

    def culprit_of(self, raised: Raised) -> Resource:
        """Of the places where the fault can be mended, the one of this stack that the change touches."""
        places = _places(raised)
        own = [it for it in places if it.target.resource in self._earlier]
        for edit in own:
            resource = edit.target.resource
            earlier = self._earlier[resource]
            if earlier is None or alters(earlier, resource, [edit.path.partition(".")[0].partition("[")[0]]):
                return resource
        for edit in places:
            resource = edit.target.resource
            if edit in own and self._attached(self._removed_from, resource):
                return resource
            if added := self._attached(self._added_to, resource):
                return added[0]
        return own[0].target.resource if own else self._root

    def blame(self, culprit: Resource, stack: str, broken: list[Raised]) -> Raised:
        worst = max(broken, key=lambda it: it.fault.certain and it.is_deployed is False)
        fault = in_users_terms(worst.rule, worst.fault)
        victims = listed(dict.fromkeys(it.subject for it in broken))
        near = (self._attached(self._removed_from, edit.target.resource) for edit in _places(worst))
        removed = self._attached(self._removed_from, culprit) or next(filter(None, near), [])
        certain = fault.certain and worst.is_deployed is False
        action = f"This change deletes {listed(removed)}, which" if removed else "This change"
        cause = f"{action} {'breaks' if certain else 'may break'} {victims} in stack {stack}: {fault.cause}"
        here = f" of stack {culprit.stack_name}"  # the fault was worded as the other stack sees it
        fault = fault._replace(
            at=self._model.view(Entity, culprit),
            cause=cause.replace(here, ""),
            fix=f"undo that part of this change, or first move stack {stack} off what it needs here. "
            f"Otherwise {fault.fix.replace(here, '')}",
            certain=certain,
            path="",
            kind="breaks-stack",
            detail=stack,
            edits=fault.places,
        )
        return Raised(worst.rule, worst.subject, culprit, fault, worst.note, is_deployed=False, is_worded=True)
