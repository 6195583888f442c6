"""The `coverage` policy: one finding where a change to a cluster or to nodes could not be checked in full."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..config import COVERAGE, Config
from ..graph import Doubt, Undecided, known, listed
from ..model import Cluster, FargateProfile, Fleet, Stack
from ..model.core.novelty import alters
from ..sources.gather import Surroundings
from .ledger import Ledger

Compute = Cluster | Fleet | FargateProfile

_PLACEMENT_AND_SIZE = (
    *("vpcConfig", "kubernetesNetworkConfig", "computeConfig", "version"),
    *("subnetIds", "subnetId", "vpcZoneIdentifiers", "templateBody"),
    *("launchTemplate", "launchConfiguration", "mixedInstancesPolicy", "capacityReservationSpecification"),
    *("scalingConfig", "minSize", "maxSize", "desiredCapacity"),
)


def report_coverage(model: Stack, old: object, around: Surroundings, config: Config, ledger: Ledger) -> None:
    """`old` is the old state, a `Doubt` where that cannot be read, or None where there is no change to judge."""
    pools = [fleet for fleet, _ in known(model.own(Fleet), lambda fleet: fleet.membership)]
    compute: list[Compute] = [*model.own(Cluster), *pools, *model.own(FargateProfile)]
    compute = [it for it in compute if not it.props.doubt]  # read with get(), or left out by --target
    touched = [it for it in compute if not it.exists or (isinstance(old, list) and _is_altered(it, model))]
    networks = {it: ids for it in touched if (ids := list(_unseen_network(it)))}
    reservations = {it: ids for it in touched if isinstance(it, Fleet) and (ids := list(_unseen_reservations(it)))}
    running = [it for it in compute if it.exists] if isinstance(old, Doubt) else []
    unseen, unchecked, fixes = [], [], []
    if networks:
        unseen.append(f"the network of {listed(networks)} ({_named(networks.values())})")
        unchecked.append("routes, addresses, DNS and zones")
        unread = listed(f"{name} ({why})" for name, why in around.unread_references.items())
        fixes.append(
            f"make stack {unread} readable" if unread else _source_for("the network's stack", "stacks", config)
        )
    if reservations:
        unseen.append(f"capacity reservation {_named(reservations.values())}")
        unchecked.append("the reservation's zone and instance type")
        fixes.append(_source_for("the reservation", "capacityReservations", config))
    if running and isinstance(old, Doubt):
        unseen.append(f"the stack's old state ({old.reason})")
        unchecked.append("upgrades, replacements and deletes")
        fixes.append(old.remedy)
    if unseen:
        at = [*networks, *reservations, *running][0].resource
        ledger.tell(
            COVERAGE, at, f"Out of view: {'; '.join(unseen)}", f"Not checked: {'; '.join(unchecked)}", "; ".join(fixes)
        )


def _named(groups: Iterable[list[str]]) -> str:
    return listed(dict.fromkeys(key for keys in groups for key in keys))


def _source_for(what: str, setting: str, config: Config) -> str:
    lookup = "" if config.external.aws_lookup else ", or turn on external-resources.awsLookup"
    return f"add {what} to external-resources.{setting}{lookup}"


def _is_altered(entity: Compute, model: Stack) -> bool:
    with suppress(Undecided):
        return (old := model.earlier(entity.resource)) is None or alters(old, entity.resource, _PLACEMENT_AND_SIZE)
    return False


def _unseen_network(entity: Compute) -> Iterator[str]:
    with suppress(Undecided):
        for subnet in entity.subnets:
            parts = [subnet] if subnet.resource.is_stub else [*subnet.vpc.sure, *subnet.route_table.sure]
            yield from (part.resource.name for part in parts if part.resource.is_stub)


def _unseen_reservations(fleet: Fleet) -> Iterator[str]:
    for _, choice in known(fleet.launches, lambda launch: launch.reservation_choice):
        yield from (it.resource.name for it in choice.reservations if it.resource.is_stub)
