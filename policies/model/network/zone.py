"""Availability zones. Names map to ids differently in each account, so the two are never compared."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from ...graph import PENDING, Candidates, Doubt, Resource, Undecided, known, or_else

_OUTSIDE_REGION = re.compile(r"[a-z]{2}(-gov)?-[a-z]+-\d+-\w|[a-z]+\d+-\w+-(\w+-)?(az|wlz)\d")
_WAVELENGTH = re.compile(r"-wlz?-?\d")


class Zone(NamedTuple):
    """An availability zone, known by its name (`us-west-2a`), its id (`usw2-az1`) or both."""

    name: str | None = None
    id: str | None = None

    @classmethod
    def of(cls, resource: Resource) -> Zone:
        zone = cls(
            or_else(lambda: resource.settled("availabilityZone"), None),
            or_else(lambda: resource.settled("availabilityZoneId"), None),
        )
        if zone.name is None and zone.id is None:
            resource.settled("availabilityZone")
            raise Undecided(PENDING.doubt(f"the zone of {resource}"))
        return zone

    def __str__(self) -> str:
        return f"{self.name or self.id}"

    def same_as(self, other: Zone) -> bool:
        if self.name and other.name:
            return self.name == other.name
        if self.id and other.id:
            return self.id == other.id
        raise Undecided(
            Doubt(f"zones {self} and {other} are given one by name and one by id", "give both the same way")
        )

    @property
    def is_edge(self) -> bool:
        """A Local Zone or a Wavelength Zone."""
        return bool(_OUTSIDE_REGION.match(self.name or self.id or ""))

    @property
    def is_wavelength(self) -> bool:
        return bool(_WAVELENGTH.search(self.name or self.id or ""))


class Place(Protocol):
    """Where an instance can start: a subnet, or a zone alone."""

    @property
    def zone(self) -> Zone: ...


class ZoneOnly(NamedTuple):
    """The place of a group or an instance that names a zone and no subnet."""

    zone: Zone

    def __str__(self) -> str:
        return f"zone {self.zone}"


def distinct_zones(places: Iterable[Place]) -> list[Zone]:
    """Zones that are known to differ from each other."""
    zones = [zone for _, zone in known(places, lambda place: place.zone)]
    by_name = {zone.name: zone for zone in zones if zone.name}
    by_id = {zone.id: zone for zone in zones if zone.id}
    return [zone for _, zone in sorted(max(by_name, by_id, key=len).items())]


def require_one_zone(places: Candidates[Place]) -> None:
    """For places that show no two distinct zones: undecided unless they are known to share one."""
    possible = places.at_most()
    for place in possible[1:]:
        place.zone.same_as(possible[0].zone)
