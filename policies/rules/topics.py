"""Groups the rules by what the user is doing, for `eksguard rules` and the reference."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from ..model import Cluster
from .rule import Rule

_MARKER = "all-marker"


class Topic(Enum):
    """In the order in which a cluster is built."""

    NETWORK = "Building a network"
    CLUSTER = "Creating a cluster"
    NODES = "Adding nodes"
    USER_DATA = "Writing user data"
    CAPACITY = "Reserving capacity"
    ADD_ONS = "Installing add-ons"
    TAGS = "Tagging for load balancers and autoscalers"
    CHANGES = "Changing what runs"
    OWN = "Your own rules"
    PACK = "Configuring the pack"


_BY_AREA = {
    "routing": Topic.NETWORK,
    "addressing": Topic.NETWORK,
    "capacity": Topic.CAPACITY,
    "discovery": Topic.TAGS,
    "userdata": Topic.USER_DATA,
    "changes": Topic.CHANGES,
    "custom": Topic.OWN,
    "pack": Topic.PACK,
}
_BY_WORD = {"addon": Topic.ADD_ONS, "cluster": Topic.CLUSTER}


def topic_of(rule: Rule) -> Topic:
    """Follows from the rule's folder, the words of its name and what it checks, so a new rule finds its own place."""
    topic = _BY_AREA.get(rule.area, Topic.NODES)
    if topic not in (Topic.NETWORK, Topic.NODES):
        return topic
    if named := next((it for word, it in _BY_WORD.items() if word in rule.name.split("-")), None):
        return named
    is_about_clusters = all(issubclass(check.subject, Cluster) for check in rule.checks)
    return Topic.CLUSTER if is_about_clusters and topic is Topic.NETWORK else topic


def documented(rules: Iterable[Rule]) -> list[Rule]:
    """Without the policies that exist only so that the pack can tell which level `"all"` has."""
    return [rule for rule in rules if not (rule.area == "pack" and rule.name.startswith(_MARKER))]


def by_topic(rules: Iterable[Rule]) -> dict[Topic, list[Rule]]:
    groups: dict[Topic, list[Rule]] = {topic: [] for topic in Topic}
    for rule in sorted(documented(rules), key=lambda rule: rule.name):
        groups[topic_of(rule)].append(rule)
    return {topic: members for topic, members in groups.items() if members}
