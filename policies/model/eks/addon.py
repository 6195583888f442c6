"""EKS add-ons."""

from __future__ import annotations

from ...graph import Undecided, or_else
from ...graph.values import MALFORMED, Unknown, decode_json
from ..core import safe_yaml, tokens
from ..core.entity import Entity, Link, once, text
from ..identity.iam import Role
from .cluster import Cluster

DEFAULT_ADDONS = ("vpc-cni", "kube-proxy", "coredns")
"""What EKS installs by itself, unless `bootstrapSelfManagedAddons` is false."""


class Addon(Entity):
    """An `eks.Addon`."""

    label = "add-on"
    TYPES = (tokens.ADDON,)
    cluster = Link(Cluster, "clusterName")
    service_account_role = Link(Role, "serviceAccountRoleArn")
    name = text("addonName")
    version = text("addonVersion")
    conflict_resolution = text("resolveConflictsOnCreate")

    def is_named(self, name: str) -> bool:
        """False where the name is unknown."""
        return or_else(lambda: self.name == name, False)

    @property
    def has_own_role(self) -> bool:
        """Its pods get a role through IRSA or Pod Identity."""
        return self.props.may_be_set("serviceAccountRoleArn") or self.props.may_be_set("podIdentityAssociations")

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


class PodIdentity(Entity):
    """A way for pods to get a role of their own."""

    TYPES = (tokens.POD_IDENTITY, tokens.OIDC_PROVIDER)
