"""EKS add-ons, and the ways in which their pods get a role."""

from __future__ import annotations

from ...graph import or_else
from ..core import tokens
from ..core.entity import Entity, Link, text
from .cluster import Cluster


class Addon(Entity):
    label = "add-on"
    TYPES = (tokens.ADDON,)
    cluster = Link(Cluster, "clusterName")
    _name = text("addonName")

    def is_named(self, name: str) -> bool:
        return or_else(lambda: self._name == name, False)

    @property
    def has_own_role(self) -> bool:
        return self.props.may_be_set("serviceAccountRoleArn") or self.props.may_be_set("podIdentityAssociations")


class PodIdentity(Entity):
    """A way for pods to get a role of their own."""

    TYPES = (tokens.POD_IDENTITY, tokens.OIDC_PROVIDER)
