"""Which stacks of an estate need each other in view, worked out from the ids that they share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..graph import Kind, Missing, Resource, or_else, reveal
from ..model import Stack
from ..model.core import kinds, tokens

_KINDS = [kind for kind in vars(kinds).values() if isinstance(kind, Kind)]
_SHAPED_BY_ANY_USER = (kinds.ACL, kinds.ORIGINAL_ACL, kinds.ORIGINAL_TABLE, kinds.ENDPOINT, kinds.CLUSTER)
_USED_UP_BY_ANY_USER = (kinds.RESERVATION, kinds.RESOURCE_GROUP)
_SHAPE_A_SUBNET = (tokens.TABLE_ASSOCIATION, tokens.ACL, tokens.DEFAULT_ACL, tokens.ACL_ASSOCIATION)
_GRANTS = (
    *(tokens.ROLE_POLICY, tokens.ROLE_POLICY_ATTACHMENT, tokens.POLICY_ATTACHMENT, tokens.EXCLUSIVE_ATTACHMENTS),
    *(tokens.KMS_GRANT, tokens.KMS_KEY_POLICY, tokens.EC2_TAG, tokens.SCALING_TAG),
)


def outside_references(model: Stack) -> list[Missing]:
    """The ids and names that the stack uses, and that another stack might hold."""
    return [it for it in model.missing() if ":iam::aws:policy/" not in it.key]


class Links(NamedTuple):
    """What one stack has to do with others. Its ids may be secret, and are never printed."""

    stack: str
    has: frozenset[str]
    lacks_ids: frozenset[str]
    lacks_names: frozenset[str]
    """Unlike an id, a name such as a cluster's can mean another thing in another account."""
    adds_to: frozenset[str]
    """Those of other stacks' resources that it changes for everyone, such as a table that it adds a route to."""
    accounts: frozenset[str]

    @classmethod
    def of(cls, resources: list[Resource]) -> Links:
        model = Stack(resources, resources[0].origin if resources else "")
        has = frozenset(reveal(key) for kind in _KINDS for key in model.graph.index(kind))
        missing, has_cluster = outside_references(model), bool(model.graph.of_type(tokens.CLUSTER))
        return cls(
            resources[0].stack_name if resources else "",
            has,
            frozenset(reveal(it.key) for it in missing if not _is_name(it)),
            frozenset(reveal(it.key) for it in missing if _is_name(it)),
            frozenset(reveal(it.key) for it in missing if _adds_to_it(it, has_cluster)),
            frozenset(key.split(":")[4] for key in has if key.startswith("arn:") and key.count(":") > 4),
        )

    @property
    def lacks(self) -> frozenset[str]:
        return self.lacks_ids | self.lacks_names

    def may_share_names_with(self, other: Links) -> bool:
        return not self.accounts or not other.accounts or not self.accounts.isdisjoint(other.accounts)


def _is_name(missing: Missing) -> bool:
    return missing.kind.named and not missing.key.startswith(("arn:", "lt-"))


def _adds_to_it(missing: Missing, has_cluster: bool) -> bool:
    """A route changes the table that it names. A node group only uses its subnets."""
    kind, referrer = missing.kind, missing.referrer
    if kind is kinds.ROUTE_TABLE:
        return referrer.type != tokens.TABLE_ASSOCIATION
    if kind is kinds.SUBNET:
        return referrer.type in _SHAPE_A_SUBNET
    if kind is kinds.VPC:
        return referrer.type not in (tokens.SECURITY_GROUP, tokens.CLUSTER)
    if kind in _SHAPED_BY_ANY_USER or kind in _USED_UP_BY_ANY_USER:
        return True
    # The rules, tags and grants that a cluster's stack adds are for that cluster, and no other one needs them.
    is_rule_of_it = or_else(lambda: referrer.inputs.text("securityGroupId"), None) == missing.key
    return not has_cluster and (is_rule_of_it or referrer.type in _GRANTS)


class Estate:
    """Many stacks, each under a label such as its file's name, indexed by the ids that they have and use."""

    def __init__(self, stacks: Iterable[tuple[str, Links]]) -> None:
        self.links = dict(stacks)
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._users: dict[str, list[str]] = defaultdict(list)
        self._adders: dict[str, list[str]] = defaultdict(list)
        for label, links in self.links.items():
            for index, keys in ((self._holders, links.has), (self._users, links.lacks), (self._adders, links.adds_to)):
                for key in keys:
                    index[key].append(label)

    def needed_by(self, links: Links) -> list[str]:
        """The stacks that supply what this one names, and those that add routes and the like to any of that."""
        direct = self._suppliers(links)
        found = dict.fromkeys(direct)
        for label in (todo := list(direct)):
            further = [other for other in self._suppliers(self.links[label]) if other not in found]
            found |= dict.fromkeys(further)
            todo += further
        for holder in (links, *(self.links[label] for label in direct)):
            found |= dict.fromkeys(self._referring_to(holder, self._adders))
        return self._others(links, found)

    def relying_on(self, links: Links) -> list[str]:
        """The stacks that a change to this one can break: its users, and the users of what it adds to."""
        shaped = (self.links[label] for key in links.adds_to for label in self._holders.get(key, ()))
        users = (label for holder in {links, *shaped} for label in self._referring_to(holder, self._users))
        return self._others(links, users)

    def _others(self, links: Links, labels: Iterable[str]) -> list[str]:
        return sorted({label for label in labels if self.links[label].stack != links.stack})

    def _suppliers(self, links: Links) -> list[str]:
        found = {label for key in links.lacks_ids for label in self._holders.get(key, ())}
        for name in links.lacks_names:
            holders = [it for it in self._holders.get(name, ()) if links.may_share_names_with(self.links[it])]
            # Of several clusters called "main", the one that is meant is on the same network.
            near = (it for it in holders if it in found or not links.lacks_ids.isdisjoint(self.links[it].lacks_ids))
            found.update(holders if len(holders) == 1 else list(near))
        return self._others(links, found)

    def _referring_to(self, holder: Links, index: dict[str, list[str]]) -> Iterable[str]:
        for key in holder.has:
            for label in index.get(key, ()):
                other = self.links[label]
                if key in other.lacks_ids or self._supplies(holder, other):
                    yield label

    def _supplies(self, holder: Links, other: Links) -> bool:
        """`other` uses one of the holder's names, and does not mean a namesake."""
        suppliers = [self.links[label] for label in self._suppliers(other)]
        is_taken = any(not other.lacks_names.isdisjoint(it.has & holder.has) for it in suppliers)
        return any(it.stack == holder.stack for it in suppliers) or (
            not is_taken and other.may_share_names_with(holder)
        )
