"""The base of what the change rules judge."""

from __future__ import annotations

import re

from ...graph import Props, Resource, or_else
from ..core import tokens
from ..core.entity import Entity
from ..core.stack import Stack

_LABELS = {
    tokens.VPC: "VPC",
    tokens.IPV4_BLOCK: "block association",
    tokens.EIP: "Elastic IP",
    tokens.NAT_GATEWAY: "NAT gateway",
    tokens.TABLE_ASSOCIATION: "association",
    tokens.ENDPOINT: "endpoint",
    tokens.TRANSIT_ATTACHMENT: "transit gateway attachment",
    tokens.INGRESS_RULE: "security group rule",
    tokens.EGRESS_RULE: "security group rule",
    tokens.SCALING_GROUP: "Auto Scaling group",
    tokens.CLOUDFORMATION_STACK: "CloudFormation stack",
    tokens.NODE_GROUP: "managed node group",
    tokens.FARGATE_PROFILE: "Fargate profile",
    tokens.ADDON: "add-on",
}
"""Other types are called by the words in their name: a `SecurityGroup` is a security group."""


class Changed(Entity):
    """A resource as part of a change. A check on this class, or on a subclass, runs only where there is a change."""

    def __init__(self, stack: Stack, resource: Resource, props: Props | None = None, slot: str = "") -> None:
        super().__init__(stack, resource, props, slot)
        words = re.findall("[A-Z][^A-Z]*", resource.type.rpartition(":")[2])
        self.label = _LABELS.get(resource.type) or " ".join(words).lower()

    @classmethod
    def selects(cls, subject: Changed) -> bool:
        # An old state that cannot be read is still a change, and leaves undecided what it concerns.
        has_change = or_else(lambda: subject.stack.before, True) is not None
        return has_change and not subject.props.doubt and subject.is_concerned()

    def is_concerned(self) -> bool:
        """The change may bear on it. This is answered without the old state, where that cannot be read."""
        return True

    def other(self, resource: Resource) -> Changed:
        """Another resource, old or new, as a message names it."""
        return self.stack.view(Changed, resource)
