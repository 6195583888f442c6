"""For testing rules with no AWS account and no Pulumi CLI. The project's own cases use it too.

Example:
    shop = Shop()  # a sound network and cluster
    shop.vpc.set(cidrBlock="10.0.0.0/8")
    assert ("cidr-valid", "mandatory") in verdicts(first_preview(shop))
"""

from .program import Declared, Lookup, Program, Secret, computed, encoded
from .runner import blocking, check, deployed, first_preview, preview, preview_change, update, verdicts
from .shop import Network, Shop

__all__ = [
    "Declared",
    "Lookup",
    "Network",
    "Program",
    "Secret",
    "Shop",
    "blocking",
    "check",
    "computed",
    "deployed",
    "encoded",
    "first_preview",
    "preview",
    "preview_change",
    "update",
    "verdicts",
]
