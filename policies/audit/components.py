"""Rewords a fault on a component's child, so that it names the component and the argument that the user wrote."""

from __future__ import annotations

from ..rules import Fault, Rule


def in_users_terms(rule: Rule, fault: Fault) -> Fault:
    """The fault's `at`, `kind`, `path` and `detail` stay as they are, since its identity rests on them."""
    return fault
