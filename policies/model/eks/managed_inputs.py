"""The inputs of a managed node group that only the rules on sizes, versions and labels read."""

from __future__ import annotations

import re

from ...graph import Doubt, like
from ..compute.extension import Extension
from ..core.entity import number, text
from ..userdata import Label
from .managed_group import ManagedGroup
from .version import Version

_AMAZON_LINUX_RELEASE = r"(1\.\d+)\.\d+-20\d\d[01]\d[0-3]\d"


class ManagedInputs(Extension):
    """More of an `eks.NodeGroup`, as the program gives it."""

    min_size = number("scalingConfig.minSize")
    max_size = number("scalingConfig.maxSize")
    max_unavailable = number("updateConfig.maxUnavailable")
    disk_size = number("diskSize")
    release = text("releaseVersion")

    @property
    def release_kubernetes(self) -> Version | None:
        """1.31 for the Amazon Linux release `1.31.2-20241121`. Other families' releases do not show it."""
        match = re.fullmatch(_AMAZON_LINUX_RELEASE, self.release or "")
        return Version.parse(like(self.release, match[1])) if match else None

    @property
    def labels(self) -> list[Label]:
        entries = self.props.entries("labels").items()
        return [Label(key, None if isinstance(value, Doubt) else value, certain=True) for key, value in entries]

    @property
    def earlier(self) -> ManagedGroup | None:
        """The group before this change. None where no change is judged, and for a group that is being imported."""
        before, resource = self.stack.before, self.stack.earlier(self.resource)
        return before.view(ManagedGroup, resource) if before and resource else None

    def changes(self, key: str) -> bool:
        """This update gives the property another value than the state has, so the provider sends it to EKS."""
        if self.earlier is None:
            return False
        old, new = self.earlier.resource, self.props.texts(key)
        return new != old.inputs.texts(key) and new != old.outputs.texts(key)
