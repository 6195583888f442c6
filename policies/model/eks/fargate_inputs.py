"""The inputs of a Fargate profile that only the rule on profiles reads."""

from __future__ import annotations

from ..compute.extension import Extension
from ..core.entity import Link, text
from ..network.subnet import Subnet


class FargateInputs(Extension):
    """More of an `eks.FargateProfile`, as the program gives it."""

    name = text("fargateProfileName")
    subnets = Link(Subnet, "subnetIds")
    """Every subnet that the ids may come from, the unlikely ones too."""

    @property
    def selector_count(self) -> int:
        """The provider keeps them in a set, so two that are the same count as one."""
        selectors = self.props.blocks("selectors")
        return len({(it.text("namespace"), frozenset(it.entries("labels").items())) for it in selectors})
