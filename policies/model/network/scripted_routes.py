"""Signs that code writes a default route, as a NAT instance does that finds its table by a tag."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ...graph import Doubt, Resource, known, reveal
from ..core import tokens
from ..core.unread import CODE

if TYPE_CHECKING:
    from ..core.stack import Stack

_WRITES_ROUTES = r"(?i)\b(create|replace)[-_]?route\b"
"""`aws ec2 create-route`, boto3's `replace_route` and the IAM action `ec2:CreateRoute`."""
_TEXTS = {**CODE, tokens.ROLE: ("inlinePolicies",), tokens.POLICY: ("policy",), tokens.ROLE_POLICY: ("policy",)}


def scripted_route(stack: Stack) -> Doubt | None:
    """A script that writes routes, or an IAM policy that lets one do so. It may write to any table."""
    for resource in stack.graph.of_type(*_TEXTS):
        if any(re.search(_WRITES_ROUTES, text) for text in _texts_of(resource)):
            reason = f"{resource} names CreateRoute or ReplaceRoute, so code may write routes that no resource declares"
            return Doubt(reason, "check it by hand")
    return None


def _texts_of(resource: Resource) -> Iterator[str]:
    for key, leaves in known(_TEXTS[resource.type], lambda key: list(resource.inputs.settings(key))):
        for text in (reveal(text) for _, text in leaves if text):
            yield text
            if key == "userDataBase64" or resource.type == tokens.LAUNCH_TEMPLATE:
                with suppress(ValueError):
                    yield base64.b64decode(text).decode(errors="replace")
