"""The tags that a resource ends up with: its own, its provider's `defaultTags`, and those of `Tag` resources."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...graph import Candidates, Doubt, Props, Resource, Undecided, either, like, or_else
from . import kinds, tokens
from .entity import Entity, Link

CLUSTER_TAG = "kubernetes.io/cluster/"
LEGACY_CLUSTER_TAG = "KubernetesCluster"
PUBLIC_ROLE = "kubernetes.io/role/elb"
INTERNAL_ROLE = "kubernetes.io/role/internal-elb"
ROLE_VALUES = ("1", "")


class Tags:
    """The tags of one resource. Asking about a tag that may or may not be there raises `Undecided`.

    `Tags(a, b)` merges two sets. Where both have a key, the value in `a` wins.
    """

    __slots__ = ("_possible", "_unknown", "_values")

    def __init__(self, *sources: Tags) -> None:
        self._values: dict[str, str | Doubt] = {}
        self._possible: dict[str, Doubt] = {}
        """The keys that it may or may not have."""
        self._unknown: Doubt | None = None
        """Set when it may also have any other key."""
        for source in sources:
            self._values |= {key: value for key, value in source._values.items() if key not in self._values}
            self._possible |= source._possible
            self._unknown = self._unknown or source._unknown

    @classmethod
    def unknown(cls, doubt: Doubt) -> Tags:
        tags = cls()
        tags._unknown = doubt
        return tags

    @classmethod
    def given(cls, values: Mapping[str, str | Doubt]) -> Tags:
        tags = cls()
        tags._values = dict(values)
        return tags

    @classmethod
    def from_map(cls, props: Props, key: str) -> Tags:
        try:
            return cls.given(props.entries(key))
        except Undecided as undecided:
            return cls.unknown(undecided.doubt)

    @classmethod
    def from_pairs(cls, pairs: Iterable[Props], *, propagated_only: bool = False) -> Tags:
        """From objects with a `key` and a `value`."""
        tags = cls()
        for pair in pairs:
            tags._add_pair(pair, propagated_only)
        return tags

    def _add_pair(self, pair: Props, propagated_only: bool) -> None:
        if propagated_only and not or_else(lambda: pair.flag("propagateAtLaunch"), True):
            return
        key = None
        try:
            if (key := pair.text("key")) and (not propagated_only or pair.flag("propagateAtLaunch")):
                value = pair.raw("value") or ""
                self._values[key] = value if isinstance(value, str) else pair.doubt_about("value", value)
        except Undecided as undecided:
            if key:
                self._possible[key] = undecided.doubt
            else:
                self._unknown = undecided.doubt

    @classmethod
    def from_attached(cls, attached: Candidates[Any], *, propagated_only: bool = False) -> Tags:
        """From `Tag` resources."""
        tags = cls.from_pairs((tag.pair for tag in attached.sure), propagated_only=propagated_only)
        if not attached.is_exact:
            doubt = attached.undecided().doubt
            perhaps = cls.from_pairs((tag.pair for tag in attached.unsure), propagated_only=propagated_only)
            tags._possible |= dict.fromkeys([*perhaps._values, *perhaps._possible], doubt)
            tags._unknown = tags._unknown or perhaps._unknown or (None if attached.is_complete else doubt)
        return tags

    @classmethod
    def of(cls, entity: Entity) -> Tags:
        """`ec2.Tag` resources, the resource's own tags, and its provider's defaults."""
        return cls(cls.added_to(entity), cls.declared(entity.resource))

    @classmethod
    def added_to(cls, entity: Entity) -> Tags:
        return cls.from_attached(entity.stack.attached(Ec2Tag, _target_of, entity.resource))

    @classmethod
    def declared(cls, resource: Resource) -> Tags:
        if resource.provider:
            defaults = cls.from_map(resource.provider.config.document("defaultTags"), "tags")
        else:
            defaults = cls.from_map(resource.inputs, "tagsAll")
        return cls(cls.from_map(resource.inputs, "tags"), defaults)

    def has(self, key: str) -> bool:
        if key in self._values:
            return True
        if doubt := self._possible.get(key) or self._unknown:
            raise Undecided(doubt)
        return False

    def value(self, key: str) -> str | None:
        value = self._values[key] if self.has(key) else None
        if isinstance(value, Doubt):
            raise Undecided(value)
        return value

    def known_keys(self) -> list[str]:
        """The keys that are certainly there."""
        return sorted(self._values)

    def require_complete(self) -> None:
        """Undecided unless `known_keys` are all the keys."""
        if doubt := self._unknown or next(iter(self._possible.values()), None):
            raise Undecided(doubt)

    def cluster_names(self) -> list[str]:
        """The clusters that a tag certainly names."""
        names = [
            like(key, key.removeprefix(CLUSTER_TAG)) for key in sorted(self._values) if key.startswith(CLUSTER_TAG)
        ]
        legacy = self._values.get(LEGACY_CLUSTER_TAG)
        return [name for name in (*names, legacy) if isinstance(name, str) and name]

    def name_cluster(self, name: str) -> bool:
        """They have this cluster's tag, in its current or its legacy form."""
        return either(lambda: self.has(CLUSTER_TAG + name), lambda: self.value(LEGACY_CLUSTER_TAG) == name)


class Tagged(Entity):
    """The target of an `ec2.Tag`, whatever it is."""

    KIND = kinds.TAGGABLE


class Ec2Tag(Entity):
    """An `ec2.Tag`, which puts one tag on a resource that is declared elsewhere."""

    label = "tag"
    TYPES = (tokens.EC2_TAG,)
    target = Link(Tagged, "resourceId")

    @property
    def pair(self) -> Props:
        return self.props


def _target_of(tag: Ec2Tag) -> Candidates[Tagged]:
    return tag.target
