"""The AWS managed policies that concern EKS. `python -m tools.refresh_managed_policies` rewrites the table."""

from __future__ import annotations

import re
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...graph import like

TABLE = Path(__file__).with_name("data") / "managed_policies.txt"
_IN_ARN = ":iam::aws:policy/"


class Action(StrEnum):
    """One action that stands for each thing that a role is needed for."""

    DESCRIBE_CLUSTER = "eks:DescribeCluster"
    POD_IDENTITY = "eks-auth:AssumeRoleForPodIdentity"
    PULL_IMAGE = "ecr:BatchGetImage"
    ASSIGN_IPV4 = "ec2:AssignPrivateIpAddresses"
    ASSIGN_IPV6 = "ec2:AssignIpv6Addresses"
    ATTACH_VOLUME = "ec2:AttachVolume"


class ManagedPolicy(NamedTuple):
    """A policy that AWS maintains, such as `AmazonEBSCSIDriverPolicy` under the path `/service-role/`."""

    name: str
    path: str

    @classmethod
    def from_arn(cls, arn: str) -> ManagedPolicy | None:
        """None for a customer's policy."""
        if _IN_ARN not in arn:
            return None
        path, _, name = ("/" + arn.partition(_IN_ARN)[2]).rpartition("/")
        return cls(like(arn, name), like(arn, path + "/"))

    @property
    def is_for_eks(self) -> bool:
        """The table holds every policy with such a name, as of its last refresh."""
        return re.search("EKS|Eks|CSIDriver|CSI_", self.name) is not None

    @property
    def as_listed(self) -> ManagedPolicy | None:
        """The table's policy of this name."""
        return self._listed(self.name.lower())

    def _listed(self, key: str) -> ManagedPolicy | None:
        row = _rows().get(key)
        return ManagedPolicy(like(self.name, row[0]), like(self.name, row[1])) if row else None

    @property
    def nearest(self) -> ManagedPolicy | None:
        """The policy in the table that a misspelt name most likely means."""
        from difflib import get_close_matches

        names = get_close_matches(self.name.lower(), _rows(), n=1, cutoff=0.8)
        return self._listed(names[0]) if names else None

    def allows(self, action: str) -> bool:
        """For the members of `Action`. An EKS policy that is newer than the table may allow anything."""
        row = _rows().get(self.name.lower())
        return action in row[2:] if row else self.is_for_eks


@cache
def _rows() -> dict[str, list[str]]:
    """IAM ignores the case of a name."""
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    return {row[0].lower(): row for row in map(str.split, lines) if row[0] != "#"}
