"""What each EC2 instance type can do, as DescribeInstanceTypes reports it."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from .tables import table

ARM, X86 = "Arm", "x86"


class Trait(StrEnum):
    """A way in which a type differs from a plain, current one."""

    XEN = "xen"
    """It runs on the Xen hypervisor, not on Nitro or bare metal."""
    EFA = "efa"
    """It takes an Elastic Fabric Adapter."""
    NVIDIA = "nvidia"
    NEURON = "neuron"
    """It has Inferentia or Trainium chips."""
    NO_EBS_OPTIMIZATION = "no-ebs-optimization"
    NO_CLUSTER_PLACEMENT = "no-cluster-placement"


class InstanceType(NamedTuple):
    """One EC2 instance type, such as `m6i.large`."""

    architecture: str
    """`ARM` or `X86`."""
    network_cards: int
    max_interfaces: int
    """How many network interfaces its default network card takes. The VPC CNI puts pods on that card only."""
    addresses_per_interface: int
    """IPv4 addresses, the interface's own included."""
    traits: frozenset[Trait]


def instance_type(name: str) -> InstanceType | None:
    """None for a type that the table lacks, which may be newer than this release."""
    if (row := table("instance_types").get(name)) is None:
        return None
    architecture, cards, interfaces, addresses, *traits = row.split()
    return InstanceType(architecture, int(cards), int(interfaces), int(addresses), frozenset(map(Trait, traits)))


def has_trait(name: str, trait: Trait) -> bool:
    """False for a type that the table lacks."""
    found = instance_type(name)
    return found is not None and trait in found.traits
