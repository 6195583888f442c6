"""What awsx and pulumi-eks make from their arguments.

A component's own inputs do not reach a policy pack, so all of this is read from its children. It follows the source of
pulumi-eks 3 and 4, and of awsx 2 and 3.
"""

from ..core.stack import ComponentKnowledge, Stack
from .arguments import Component
from .children import NODE_COMPONENTS, is_made_by, made_by, maker_of, tier_of
from .corrections import corrected_edges, corrected_inputs
from .node_groups import clusters_of, inherits_subnets, keeps_one_zone
from .subnets import in_likely_tier

__all__ = [
    "NODE_COMPONENTS",
    "Component",
    "clusters_of",
    "in_likely_tier",
    "inherits_subnets",
    "is_made_by",
    "keeps_one_zone",
    "made_by",
    "maker_of",
    "tier_of",
]

Stack.components = ComponentKnowledge(corrected_edges, corrected_inputs, maker_of)
