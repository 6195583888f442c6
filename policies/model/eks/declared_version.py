"""The `version` that a program gives a cluster or a managed node group, as opposed to the one that AWS reports."""

from __future__ import annotations

from ...graph import HIDDEN, Undecided
from ..compute.extension import Extension
from ..core import tokens
from ..core.entity import flag, text
from .addon import Addon
from .version import Version


class DeclaredVersion(Extension):
    """The `version` of an `eks.Cluster` or an `eks.NodeGroup`."""

    @property
    def given(self) -> str | None:
        """None where it is unset, or `ignoreChanges` keeps it from being sent."""
        if self.exists and self.resource.ignores("version"):
            return None
        if type(self.props.raw("version")) is int:  # a number has lost its fraction on the way here
            raise Undecided(self.props.doubt_about("version", HIDDEN))
        return self.props.text("version")

    @property
    def wanted(self) -> Version | None:
        return Version.parse(self.given) if self.given else None

    @property
    def current(self) -> Version | None:
        """The one that it runs after this update. None where EKS has yet to choose."""
        recorded = self.resource.outputs.text("version") if self.exists and not self.given else None
        return Version.parse(recorded) if recorded else self.wanted


class ClusterVersion(DeclaredVersion):
    """A cluster's version, with the settings that decide whether EKS changes it."""

    is_forced = flag("forceUpdateVersion")
    _support_type = text("upgradePolicy.supportType")

    @property
    def declines_extended_support(self) -> bool:
        return self._support_type == "STANDARD"

    @property
    def may_be_newer(self) -> bool:
        """The real cluster may have been upgraded by EKS or by hand, which the state shows only after a refresh."""
        if not self.exists or self.resource.is_observed:
            return False
        version = self.wanted
        if version is None:
            return True
        return version.is_retired or (version.is_past_standard_support and self.declines_extended_support)


def pinned_version(addon: Addon) -> Version | None:
    """The Kubernetes version in `kube-proxy`'s `addonVersion`.

    None where that is computed from the cluster: `eks.getAddonVersion`, which pulumi-eks calls, gives one that fits.
    """
    sources = addon.stack.graph.edges(addon.resource, "addonVersion")
    if any(source.type == tokens.CLUSTER for source in sources) or not (given := addon.version):
        return None
    return Version.parse(given.removeprefix("v"))._replace(text=given)
