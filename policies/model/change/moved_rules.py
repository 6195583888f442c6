"""Security group rules that a change declares anew, while the group still has them from their old declaration."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ...graph import Resource, known, or_else
from ..core import tokens
from ..core.entity import Entity
from ..core.stack import Stack
from ..network.permission import Permission, permissions_of
from ..network.security_group import GroupRule, SecurityGroup
from .changed import Changed
from .plan import Departure, Plan, id_of

_SEPARATE = (tokens.GROUP_RULE, tokens.INGRESS_RULE, tokens.EGRESS_RULE)


class Repeated(NamedTuple):
    """A permission that `group` already has."""

    rule: GroupRule
    group: SecurityGroup
    permission: Permission
    holder: Departure | None
    """The rule resource that the change removes. None for an inline rule that stays behind in AWS."""


class NewRules(Changed):
    """A rule resource that this change creates, or a deployed security group with its inline rules."""

    TYPES = (*_SEPARATE, *SecurityGroup.TYPES)

    def is_concerned(self) -> bool:
        if self.resource.type in _SEPARATE:
            return not self.exists and any(group.exists for group in self._rules[0].group.sure)
        return self.exists and bool(self._rules)

    @property
    def _rules(self) -> list[GroupRule]:
        if self.resource.type in _SEPARATE:
            return [self.stack.view(GroupRule, self.resource)]
        rules = self.stack.view(SecurityGroup, self.resource).inline_rules
        return [rule for rule in rules if not self.resource.ignores(rule.direction or "")]

    def repeated(self) -> Iterator[Repeated]:
        """The first such permission of each rule."""
        held = self.stack.shared(_held)
        for rule in self._rules if held else ():
            found = (
                Repeated(rule, group, permission, held[key])
                for key, group, permission in _keyed(rule)
                if key in held and self._is_in_the_way(held[key])
            )
            if first := next(found, None):
                yield first

    def _is_in_the_way(self, holder: Departure | None) -> bool:
        if holder is None:
            return self.resource.type in _SEPARATE
        if holder.successor is self.resource:
            # Only a preview's steps show in which order the provider replaces a rule.
            return bool(self.resource.creates_before_delete)
        # A group that takes a retained rule over inline finds it there, and nothing deletes it afterwards.
        return not holder.is_deleted_first and not (holder.is_retained and self.resource.type not in _SEPARATE)


def _identity(thing: object) -> Hashable:
    """What a group or a peer is in both the old model and the new. None for one that is not deployed."""
    if not isinstance(thing, Entity):
        return thing
    return thing.resource.name if thing.resource.is_stub else id_of(thing.resource)


def _keyed(rule: GroupRule) -> Iterator[tuple[Hashable, SecurityGroup, Permission]]:
    for group in rule.group.sure:
        for permission in permissions_of(rule, group):
            if (owner := _identity(group)) and (peer := _identity(permission.peer)):
                yield (owner, *permission[:-1], peer), group, permission


def _held(stack: Stack) -> dict[Hashable, Departure | None]:
    """The permissions that AWS has when new rules are created, and that the program no longer declares that way."""
    plan = Plan.of(stack)
    old: dict[GroupRule, Departure | None] = dict.fromkeys(_left_inline(stack, plan))
    old |= {plan.before.view(GroupRule, it.old): it for it in plan.departures if it.old.type in _SEPARATE}
    return {key: old[rule] for rule, keys in known(old, lambda rule: list(_keyed(rule))) for key, _, _ in keys}


def _left_inline(stack: Stack, plan: Plan) -> Iterator[GroupRule]:
    """Leaving `ingress` or `egress` off a group does not revoke its rules."""
    for group in stack.graph.of_type(*SecurityGroup.TYPES):
        if group.exists and (old := plan.earlier(group)):
            yield from (it for it in plan.before.view(SecurityGroup, old).inline_rules if _drops(group, old, it))


def _drops(group: Resource, old: Resource, rule: GroupRule) -> bool:
    """Under `ignoreChanges`, the old inputs need not say what the group has."""
    direction = rule.direction or ""
    return not old.ignores(direction) and or_else(lambda: not group.inputs.declares(direction), False)
