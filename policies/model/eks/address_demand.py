"""How many IPv4 addresses a cluster's nodes take, against how many their subnets have."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from ...graph import known, or_else
from ...graph.values import SecretNumber
from ..compute.image import Family
from ..compute.instance_types import InstanceType, Trait, instance_type
from ..network.subnet import Subnet
from ..network.vpc import Vpc
from .cni import Cni
from .fleet import Fleet

if TYPE_CHECKING:
    from ..core.stack import Stack

_Subnets = frozenset[Subnet]

_RESERVED_ADDRESSES = 5
_PREFIX_SIZE = 16
_PREFIXES_PER_NODE = _INTERFACES_PER_NODE = 2
"""The VPC CNI keeps a spare one from a node's first pod on."""
_POD_SUBNET_TAG = "kubernetes.io/role/cni"


class Measure(Enum):
    """What can run out, the gravest first."""

    NODES = "addresses for the nodes themselves"
    PREFIXES = "free /28 prefixes"
    POD_ADDRESSES = "addresses for the nodes and their pods"


class Shortage(NamedTuple):
    """Some subnets have too little for the groups that can launch nowhere else."""

    measure: Measure
    subnets: list[Subnet]
    fleets: list[Fleet]
    needed: int
    available: int


def shortage_of(fleet: Fleet) -> Shortage | None:
    """The shortage in the fleet's subnets. Of several fleets that share them, only the largest is given it."""
    if not _node_count(fleet):
        return None
    users = fleet.stack.shared(_Users)
    subnets = frozenset(fleet.subnets.at_most())
    if not subnets or fleet is not users.largest.get(subnets):
        return None
    shortage = users.shortage(subnets)
    # Where a part of these subnets is short by itself, that is the place to mend.
    parts = (part for part in users.parts_of(subnets) if part != subnets and part in users.largest)
    if shortage and any(or_else(lambda: users.shortage(part), None) for part in parts):  # noqa: B023
        return None
    return shortage


class _Users:
    """The fleets, by the subnets that they may use. A first preview can only overstate those, which errs on room."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._fleets: dict[_Subnets, list[Fleet]] = defaultdict(list)
        sized = (fleet for fleet, count in known(stack.all(Fleet), _node_count) if count)
        for fleet, subnets in known(sized, lambda fleet: frozenset(fleet.subnets.at_most()) or None):
            self._fleets[subnets].append(fleet)
        self.largest = {
            subnets: max(pools, key=_node_count)
            for subnets, fleets in self._fleets.items()
            if (pools := [it for it, _ in known(fleets, lambda fleet: fleet.membership) if it.is_own])
        }
        uses = Counter(subnet for subnets in self._fleets for subnet in subnets)
        self._by_rarest: dict[Subnet, list[_Subnets]] = defaultdict(list)
        for subnets in self._fleets:
            self._by_rarest[min(subnets, key=uses.__getitem__)].append(subnets)

    def parts_of(self, subnets: _Subnets) -> list[_Subnets]:
        """The fleets' lists of subnets that lie wholly within these."""
        return [part for subnet in subnets for part in self._by_rarest.get(subnet, ()) if part <= subnets]

    def shortage(self, subnets: _Subnets) -> Shortage | None:
        return self._stack.remembered(self._shortage, subnets)

    def _shortage(self, subnets: _Subnets) -> Shortage | None:
        ordered = sorted(subnets, key=_order)  # so that the same subnet is named each time that one is out of view
        if not all(subnet.has_block(4) for subnet in ordered):
            return None  # a fault that ipv6-cluster-subnets reports
        fleets = sorted((it for part in self.parts_of(subnets) for it in self._fleets[part]), key=_order)
        addresses = sum(_room(subnet, lambda size: size - _RESERVED_ADDRESSES) for subnet in ordered)
        # The first and the last /28 hold the reserved addresses.
        prefixes = sum(_room(subnet, lambda size: max(size // _PREFIX_SIZE - 2, 0)) for subnet in ordered)

        def needed(per_node: Callable[[Fleet], int]) -> int:
            return sum(_times(_node_count(fleet), per_node(fleet)) for fleet in fleets)

        # The CNI's settings are often unknown, so they are read only where the most that it could take is too much.
        for measure, available, at_most, per_node in (
            (Measure.NODES, addresses, lambda fleet: 1, lambda fleet: 1),
            (Measure.PREFIXES, prefixes, lambda fleet: _PREFIXES_PER_NODE, _prefixes_per_node),
            (Measure.POD_ADDRESSES, addresses, _interface_addresses, _addresses_per_node),
        ):
            if needed(at_most) > available and (need := needed(per_node)) > available:
                return Shortage(measure, ordered, fleets, need, available)
        return None


def _order(entity: Fleet | Subnet) -> tuple[str, str, str]:
    return entity.resource.origin, entity.resource.urn, entity.resource.name


def _room(subnet: Subnet, count: Callable[[int], int]) -> int:
    cidr = subnet.address_range()
    room = count(cidr.last - cidr.first + 1)
    return SecretNumber(room) if cidr.is_secret else room


def _times(count: int, each: int) -> int:
    return SecretNumber(count * each) if isinstance(count, SecretNumber) else count * each


def _node_count(fleet: Fleet) -> int:
    """0 for a group whose size counts weights, vCPUs or memory, and not instances."""
    if fleet.is_group and not fleet.is_managed:
        overrides = fleet.props.block("mixedInstancesPolicy").block("launchTemplate").blocks("overrides")
        is_weighted = any(override.may_be_set("weightedCapacity") for override in overrides)
        if is_weighted or fleet.props.text("desiredCapacityType") not in (None, "units"):
            return 0
    return fleet.desired_size or 0


def _instance_types(fleet: Fleet) -> list[InstanceType]:
    """Empty unless every type that it may launch is known and in the table."""
    lists = or_else(lambda: [launch.instance_types for launch in fleet.launches.at_most()], None) or [[]]
    types = [instance_type(name) for names in lists for name in names]
    return [it for it in types if it] if all(lists) and all(types) else []


def _interface_addresses(fleet: Fleet) -> int:
    """What a node with pods holds under the VPC CNI's defaults, for the fleet's least demanding type."""
    types = _instance_types(fleet)
    return min((min(it.max_interfaces, _INTERFACES_PER_NODE) * it.addresses_per_interface for it in types), default=1)


def _shares_subnet_with_pods(fleet: Fleet) -> bool:
    """It runs the VPC CNI, which fills whole interfaces or prefixes from the node's own subnet."""
    if fleet.membership is None or any(or_else(lambda: it.family, None) is Family.WINDOWS for it in fleet.launches):  # noqa: B023
        return False
    cluster = fleet.cluster.one()
    cni = Cni.of(cluster)
    if cluster.is_ipv6 or not cni.is_vpc_cni or any(fleet.stack.remembered(_has_pod_subnets, vpc) for vpc in fleet.vpc):
        return False
    return not (cni.has_custom_networking or cni.has_warm_ip_target)


def _has_pod_subnets(vpc: Vpc) -> bool:
    return any(is_tagged for _, is_tagged in known(vpc.known_subnets, lambda it: it.tags.has(_POD_SUBNET_TAG)))


def _uses_prefixes(fleet: Fleet) -> bool:
    """On Xen types prefix delegation falls back to single addresses."""
    is_xen = any(Trait.XEN in it.traits for it in _instance_types(fleet))
    return not is_xen and Cni.of(fleet.cluster.one()).has_prefix_delegation


def _prefixes_per_node(fleet: Fleet) -> int:
    return _PREFIXES_PER_NODE if _shares_subnet_with_pods(fleet) and _uses_prefixes(fleet) else 0


def _addresses_per_node(fleet: Fleet) -> int:
    return _interface_addresses(fleet) if _shares_subnet_with_pods(fleet) and not _uses_prefixes(fleet) else 1
