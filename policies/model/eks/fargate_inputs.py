"""The inputs of a Fargate profile that EKS sets limits on."""

from __future__ import annotations

from ..compute.extension import Extension
from ..core.entity import text


class FargateInputs(Extension):
    """More of an `eks.FargateProfile`, as the program gives it."""

    name = text("fargateProfileName")

    @property
    def selector_count(self) -> int:
        """The provider keeps them in a set, so two that are the same count as one."""
        selectors = self.props.blocks("selectors")
        return len({(it.text("namespace"), frozenset(it.entries("labels").items())) for it in selectors})
