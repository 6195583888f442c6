"""EKS add-ons."""

from __future__ import annotations

from collections import defaultdict

from ...graph import Undecided, known, or_else
from ...graph.values import MALFORMED, Unknown, decode_json
from ..core import safe_yaml, tokens
from ..core.entity import Entity, Link, once, text
from ..core.stack import Stack
from .cluster import Cluster

DEFAULT_ADDONS = ("vpc-cni", "kube-proxy", "coredns")
"""What EKS installs by itself, unless `bootstrapSelfManagedAddons` is false."""


class Addon(Entity):
    """An `eks.Addon`."""

    label = "add-on"
    TYPES = (tokens.ADDON,)
    cluster = Link(Cluster, "clusterName")
    name = text("addonName")
    version = text("addonVersion")

    def is_named(self, name: str) -> bool:
        """False where the name is unknown."""
        return or_else(lambda: self.name == name, False)

    @property
    def rivals(self) -> list[Addon]:
        """The add-ons of the same name in the same cluster, this one among them."""
        return self.stack.shared(_by_cluster_and_name)[self.cluster.one(), self.name]

    @property
    def overwrites_on_create(self) -> bool:
        """pulumi-aws 6 also takes `resolveConflicts`."""
        return (self.props.text("resolveConflictsOnCreate") or self.props.text("resolveConflicts")) == "OVERWRITE"

    @once
    def _configuration(self) -> object:
        source = self.props.text("configurationValues") or "{}"
        # JSON comes first, since YAML refuses the tabs that JSON may be indented with.
        document = decode_json(source)
        return next(iter(safe_yaml.load_all(source)), {}) if document is MALFORMED else document

    @property
    def has_malformed_configuration(self) -> bool:
        """`configurationValues` is not an object in JSON or YAML."""
        document = self._configuration
        return document is MALFORMED or isinstance(document, (str, list))

    def setting(self, *path: str) -> object:
        """A value from `configurationValues`, such as `setting("env", "WARM_IP_TARGET")`. None where it is unset."""
        value = self._configuration
        for key in path:
            if not isinstance(value, Unknown):
                value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, Unknown):
            raise Undecided(self.props.doubt_about("configurationValues", value))
        return value

    @property
    def variables_that_are_not_text(self) -> list[str]:
        """The names in `env` and `init.env` whose value is a number or a boolean."""
        maps = (self.setting("env"), self.setting("init", "env"))
        items = (item for variables in maps if isinstance(variables, dict) for item in variables.items())
        return [name for name, value in items if isinstance(value, int)]


def _by_cluster_and_name(stack: Stack) -> dict[tuple[Cluster, str | None], list[Addon]]:
    grouped = defaultdict(list)
    for addon, key in known(stack.all(Addon), lambda it: (it.cluster.one(), it.name)):
        grouped[key].append(addon)
    return grouped


class PodIdentity(Entity):
    """A Pod Identity association or an OIDC provider. `pod_roles` says which pods get which role."""

    TYPES = (tokens.POD_IDENTITY, tokens.OIDC_PROVIDER)
