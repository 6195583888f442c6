"""The labels and taints on the kubelet's command line, and which of them it takes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")

# The second group is set where a quote opens or closes within the value, so that the first holds only part of it.
_FLAG_VALUE = r"""[= ]\\?["']?([^\s"'\\]+)(?:\\?["']?(?!\S)|(.))"""
_SHELL_SYNTAX = r"[$`{%;)]"
_NAME = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_DOMAIN = r"[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?"
_RESERVED_DOMAINS = (".kubernetes.io", ".k8s.io")
_OPEN_DOMAINS = (".node.kubernetes.io", ".kubelet.kubernetes.io")
_OPEN_KEYS = frozenset(
    [f"kubernetes.io/{name}" for name in ("hostname", "arch", "os")]
    + [f"beta.kubernetes.io/{name}" for name in ("arch", "os", "instance-type")]
    + [f"{area}.kubernetes.io/{name}" for area in ("topology", "failure-domain.beta") for name in ("zone", "region")]
)


class Label(NamedTuple):
    """A label for a node."""

    key: str
    value: str | None
    """None where it is unknown, or is filled in at boot."""
    certain: bool
    """False where the script mentions it, and may not pass it to the kubelet."""

    @property
    def is_reserved(self) -> bool:
        """It is under `kubernetes.io` or `k8s.io`, and is not one of the few there that a node may give itself."""
        domain, slash, _ = self.key.partition("/")
        domain = f".{domain}" if slash else ""
        return domain.endswith(_RESERVED_DOMAINS) and not domain.endswith(_OPEN_DOMAINS) and self.key not in _OPEN_KEYS

    @property
    def is_malformed(self) -> bool:
        if self.value is None:
            return False
        return not re.fullmatch(f"({_DOMAIN}/)?{_NAME}", self.key) or not re.fullmatch(f"({_NAME})?", self.value)


def is_valid_taint(taint: str) -> bool:
    """`key=value:Effect` or `key:Effect`."""
    head, _, effect = taint.partition(":")
    return effect in TAINT_EFFECTS and head.count("=") <= 1


def _items(flag: str, text: str) -> Iterator[tuple[str, bool]]:
    """Each item of the flag's comma-separated value, and whether the kubelet gets it just as it stands."""
    for value, more in re.findall(flag + _FLAG_VALUE, text):
        is_literal = not more and not re.search(_SHELL_SYNTAX, value)
        yield from ((item, is_literal) for item in value.split(",") if item and not item.startswith("--"))


def labels_in(text: str) -> Iterator[tuple[str, str | None]]:
    for item, is_literal in _items("--node-labels", text):
        key, _, value = item.partition("=")
        if key and "$" not in key:
            yield key, value if is_literal else None


def taints_in(text: str) -> Iterator[str]:
    return (item for item, is_literal in _items("--register-with-taints", text) if is_literal)
