"""The image and the volumes that a Karpenter node class gives its nodes."""

from __future__ import annotations

from ..compute.extension import Extension
from ..compute.volume import Volume
from ..core.entity import once


class NodeClassInputs(Extension):
    """More of an `EC2NodeClass`, as the program gives it."""

    @once
    def volumes(self) -> list[Volume]:
        return self.inline(Volume, self.props.block("spec"), "blockDeviceMappings")

    @property
    def takes_al2_from_aws(self) -> bool:
        """Karpenter looks up AWS's Amazon Linux 2 image for the cluster's version, as with the alias `al2@latest`."""
        spec = self.props.block("spec")
        if terms := spec.blocks("amiSelectorTerms"):
            return any((term.text("alias") or "").startswith("al2@") for term in terms)
        return spec.text("amiFamily") == "AL2"
