"""The built-in policies."""

from policies.config import Catalog

CATALOG = Catalog()
RULES = [rule for rule in CATALOG if rule.checks]
