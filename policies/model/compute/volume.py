"""The EBS volumes of a launch template or a Karpenter node class."""

from __future__ import annotations

from ...graph import or_else
from ..core.entity import Entity, Link, flag, number, text
from ..identity.kms import KmsKey


class Volume(Entity):
    """One of the `blockDeviceMappings`. The provider does not send a number that is 0."""

    device = text("deviceName")
    type = text("ebs.volumeType")
    size = number("ebs.volumeSize")
    iops = number("ebs.iops")
    throughput = number("ebs.throughput")
    key = Link(KmsKey, "ebs.kmsKeyId")
    is_encrypted = flag("ebs.encrypted")

    @property
    def identity(self) -> str:
        return f"{or_else(lambda: self.device, None) or ''}"

    @property
    def title(self) -> str:
        return f"the volume {self.identity}" if self.identity else "a volume"

    @property
    def has_key(self) -> bool:
        return bool(list(self.key)) or self.props.block("ebs").is_set("kmsKeyId")

    @property
    def is_from_snapshot(self) -> bool:
        return self.props.block("ebs").may_be_set("snapshotId")
