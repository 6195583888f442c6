"""Findings of the rules about reaching the cluster that rightly appear in other rules' cases."""

from .case import WARN, expect_also

expect_also("tags-security-group-lone_or_exactly_one", "node-security-groups", WARN)
