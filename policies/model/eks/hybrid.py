"""The on-premises ranges of a cluster with hybrid nodes."""

from __future__ import annotations

from typing import NamedTuple

from ...graph import known
from ..cidr import Cidr, CidrField
from ..core import tokens
from ..core.entity import Entity, flag, once
from .cluster import Cluster

_CONFIG = "remoteNetworkConfig"


class RemoteBlock(NamedTuple):
    """One range of hybrid nodes or of their pods, and the property that lists it."""

    path: str
    cidr: Cidr

    def __str__(self) -> str:
        return f"remote {'node' if 'NodeNetworks' in self.path else 'pod'} network {self.cidr}"


class HybridNetworks(Entity):
    """A cluster's `remoteNetworkConfig`."""

    label = "cluster"
    TYPES = (tokens.CLUSTER,)
    has_public_endpoint = flag("vpcConfig.endpointPublicAccess", default=True)

    @classmethod
    def selects(cls, subject: HybridNetworks) -> bool:
        return subject.props.may_be_set(_CONFIG)

    @property
    def cluster(self) -> Cluster:
        return self.stack.view(Cluster, self.resource)

    @once
    def _fields(self) -> list[CidrField]:
        config = self.props.block(_CONFIG)
        return [CidrField(config.block(key), "cidrs", 4) for key in ("remoteNodeNetworks", "remotePodNetworks")]

    @once
    def blocks(self) -> list[RemoteBlock]:
        """The ranges that are known. The provider itself refuses a malformed one."""
        lists = known(self._fields, lambda field: field.props.elements(field.key))
        parsed = ((field, Cidr.parse(text)) for field, texts in lists for text in texts if isinstance(text, str))
        # Each list is a set, so a range that it has twice counts once.
        return list(dict.fromkeys(RemoteBlock(field.name, cidr) for field, cidr in parsed if cidr))

    @property
    def is_in_use(self) -> bool:
        """It lists a range. Empty lists turn hybrid nodes off."""
        return bool(self.blocks) or any(field.props.is_set(field.key) for field in self._fields)

    def require_all_blocks(self) -> None:
        """Undecided unless `blocks` are all that there are."""
        for field in self._fields:
            field.values()
