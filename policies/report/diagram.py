"""A Mermaid diagram of the VPCs, subnets, routes and nodes. It marks the resources to change, and those that suffer."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from ..audit import Finding, Remedy, Result, Site, printable
from ..graph import known, or_else
from ..model import (
    Cluster,
    Entity,
    FargateProfile,
    Fleet,
    NatGateway,
    Route,
    RouteTable,
    Stack,
    Subnet,
    Vpc,
)

_MOST_VPCS, _MOST_SUBNETS, _MOST_COMPUTE, _MOST_ROUTES, _MOST_OTHERS, _MOST_NOTES = 3, 18, 8, 4, 6, 4
"""Past these, a diagram cannot be read. What has a fault is drawn first."""
_UNSAFE = re.compile(r"[^A-Za-z0-9 ./,-]")
_STYLES = {
    "changeBlocks": "fill:#cf222e,stroke:#82071e,stroke-width:3px,color:#fff",
    "changeWarns": "fill:#f2cc60,stroke:#9a6700,stroke-width:3px,color:#000",
    "suffersBlocks": "fill:#ffebe9,stroke:#cf222e,stroke-width:2px,stroke-dasharray:6 4,color:#000",
    "suffersWarns": "fill:#fff8c5,stroke:#9a6700,stroke-width:2px,stroke-dasharray:6 4,color:#000",
    "frame": "fill:none,stroke:#8c959f",
}
"""A box with several marks gets the first."""

Compute = Fleet | Cluster | FargateProfile
Marks = dict[tuple[str, str], str]
"""The style for each note in a box. A note is what to do, and the rule that says so."""


def with_diagram(model: Stack, result: Result) -> Result:
    """A stack gets one only if a fault lies in its network or its nodes."""
    return result._replace(diagram=_Diagram(model, result).draw()) if result.findings else result


def _label(*lines: object) -> str:
    """Anything but plain characters becomes a Mermaid entity, so that no name can end the label."""
    texts = (printable(f"{line}")[:80] for line in lines if line)
    return '"' + ("<br>".join(_UNSAFE.sub(lambda char: f"#{ord(char[0])};", text) for text in texts) or " ") + '"'


def _best_remedy(finding: Finding) -> Remedy:
    """A resource that is known only by its id has no URN, and cannot be marked."""
    return next((remedy for remedy in finding.remedies if remedy.site.urn), Remedy(finding.site, finding.path))


class _Diagram:
    def __init__(self, model: Stack, result: Result) -> None:
        self._model = model
        self._findings = sorted(result.findings, key=lambda finding: not finding.blocks)
        self._marks_by_urn: dict[str, Marks] = defaultdict(dict)
        for finding in self._findings:
            remedy, level = _best_remedy(finding), "Blocks" if finding.blocks else "Warns"
            change = f"CHANGE {remedy.path}".strip()
            self._marks_by_urn[remedy.site.urn].setdefault((change, finding.rule), f"change{level}")
            if remedy.site.urn != finding.site.urn:
                self._marks_by_urn[finding.site.urn].setdefault(("affected by", finding.rule), f"suffers{level}")
        self._ids: dict[object, str] = {}
        self._marked_boxes: dict[str, str] = {}
        """For the URN of each marked resource, the box that shows it."""
        self._lines: list[str] = []
        self._edges: dict[str, None] = {}
        self._styles: dict[str, str] = {}

    def draw(self) -> str:
        model = self._model
        nodes = dict(known(model.own(Fleet), lambda fleet: fleet.membership))
        fleets = [fleet for fleet in model.own(Fleet) if fleet in nodes or self._marks(fleet)]
        compute: list[Compute] = [*fleets, *model.own(FargateProfile), *model.own(Cluster)]
        compute = sorted(compute, key=lambda it: not self._marks(it))[:_MOST_COMPUTE]
        used = [subnet for it in compute for subnet in it.subnets]
        at_fault = {subnet for it in compute if self._marks(it) for subnet in it.subnets}
        subnets = sorted(
            dict.fromkeys([*used, *model.own(Subnet)]), key=lambda it: not (it in at_fault or self._is_near_fault(it))
        )
        homes: dict[Vpc | None, list[Subnet]] = defaultdict(list)
        for subnet in subnets[:_MOST_SUBNETS]:
            homes[or_else(subnet.vpc.one, None)].append(subnet)
        for vpc, members in list(homes.items())[:_MOST_VPCS]:
            self._vpc(vpc, members)
        for it in compute:
            self._compute(it)
        if not (homes and self._marked_boxes):
            return ""
        self._other_resources()
        if left_out := sum(subnet not in self._ids for subnet in subnets):
            self._lines.append(f"  more[{_label(f'{left_out} more subnets are not shown')}]")
        return "\n".join(
            [
                "flowchart LR",
                *self._lines,
                *self._edges,
                *(f"  classDef {name} {style}" for name, style in _STYLES.items() if name in self._styles.values()),
                *(f"  class {box} {style}" for box, style in self._styles.items()),
            ]
        )

    def _marks(self, *entities: Entity) -> Marks:
        return self._marks_of(entity.resource.urn for entity in entities)

    def _marks_of(self, urns: Iterable[str]) -> Marks:
        return {note: style for urn in urns for note, style in self._marks_by_urn.get(urn, {}).items()}

    def _is_near_fault(self, subnet: Subnet) -> bool:
        return bool(self._marks(subnet, *(part for table in subnet.route_table for part in _parts_of(table))))

    def _id(self, key: object) -> str:
        return self._ids.setdefault(key, f"n{len(self._ids)}")

    def _box(self, key: object, shape: str, lines: Iterable[object], urns: Iterable[str] = ()) -> str:
        """Draws a box once. It carries the marks of the resources that it stands for."""
        if key not in self._ids:
            marked = [urn for urn in urns if urn in self._marks_by_urn]
            marks, box, half = self._marks_of(marked), self._id(key), len(shape) // 2
            notes = (line for note in sorted(marks)[:_MOST_NOTES] for line in note)
            self._lines.append(f"  {box}{shape[:half]}{_label(*lines, *notes)}{shape[half:]}")
            self._marked_boxes |= dict.fromkeys(marked, box)
            if marks:
                self._styles[box] = next(style for style in _STYLES if style in marks.values())
        return self._ids[key]

    def _open_frame(self, key: object, title: str) -> None:
        self._lines.append(f"  subgraph {self._id(key)}[{_label(title)}]")
        self._styles[self._ids[key]] = "frame"

    def _vpc(self, vpc: Vpc | None, subnets: list[Subnet]) -> None:
        title = f"VPC {vpc.resource.name} {or_else(partial(vpc.block, 4), None) or ''}" if vpc else "VPC not in view"
        self._open_frame(("vpc", vpc), title)
        if vpc and self._marks(vpc):
            self._box(vpc, "[]", [f"VPC {_name(vpc)}"], _urns(vpc))
        zones: dict[str, list[Subnet]] = defaultdict(list)
        for subnet in subnets:
            zones[or_else(lambda: str(subnet.zone), "zone not known")].append(subnet)  # noqa: B023
        for zone, members in sorted(zones.items()):
            self._open_frame((vpc, zone), zone)
            for subnet in members:
                lines = [_name(subnet), or_else(partial(subnet.block, 4), None)]
                self._box(subnet, "[]", lines, _urns(subnet))
            self._lines.append("  end")
        for subnet in subnets:
            for table in subnet.route_table.sure:
                self._edges[f"  {self._ids[subnet]} --- {self._table(table)}"] = None
            for association in subnet.table_associations.sure:
                if self._marks(association):
                    self._edges[f"  {self._ids[subnet]} --- {self._other(Site.of(association.resource))}"] = None
        self._lines.append("  end")

    def _table(self, table: RouteTable) -> str:
        if table not in self._ids:
            name = "main route table" if table.is_untouched else f"route table {_name(table)}"
            marked_routes = [
                f"route {route.resource.name}" for route in table.separate_routes.sure if self._marks(route)
            ]
            box = self._box(table, "[[]]", [name, *marked_routes[:_MOST_NOTES]], _urns(*_parts_of(table)))
            routes = sorted(table.routes.sure, key=lambda route: route.is_inline or not self._marks(route))
            for route, target in islice(known(routes, self._target), _MOST_ROUTES):
                self._edges[f"  {box} -->|{_label(or_else(lambda: route.destination, 'unknown'))}| {target}"] = None  # noqa: B023
        return self._ids[table]

    def _target(self, route: Route) -> str:
        if gateway := or_else(lambda: route.gateway.one(), None):
            inside = or_else(gateway.subnet.one, None) if isinstance(gateway, NatGateway) else None
            lines = [f"{gateway.label} {_name(gateway)}", inside and f"in {inside.resource.name}"]
            return self._box(gateway, "{{}}", lines, _urns(gateway))
        name = str(route.target).replace('"', "")
        return self._box(name, "{{}}", [name])

    def _compute(self, compute: Compute) -> None:
        box = self._box(compute, "([])", [compute.label, compute.resource.name], _urns(compute))
        for subnet in compute.subnets:
            if subnet in self._ids:
                self._edges[f"  {box} {'-->' if subnet in compute.subnets.sure else '-.->'} {self._ids[subnet]}"] = None
        if isinstance(compute, Fleet):
            for _, source in known(compute.launches, lambda launch: launch.source):
                if source.resource is not compute.resource and self._marks(source):
                    self._edges[f"  {self._other(Site.of(source.resource))} --- {box}"] = None

    def _other_resources(self) -> None:
        """Adds the marked resources that have no place in the network, such as a role, beside what they affect."""
        room = _MOST_OTHERS
        for finding in self._findings:
            sites = {site.urn: site for site in (_best_remedy(finding).site, finding.site)}
            lacking = sum(urn not in self._marked_boxes for urn in sites)
            if lacking <= room and finding.fault:
                room -= lacking
                boxes = [self._other(site) for site in sites.values()]
                if len(boxes) == 2 and any(urn in self._ids for urn in sites):
                    self._edges[f"  {boxes[0]} -. affects .-> {boxes[1]}"] = None

    def _other(self, site: Site) -> str:
        kind = site.type.rpartition(":")[2] if "/" in site.type else site.type
        return self._marked_boxes.get(site.urn) or self._box(site.urn, "[]", [f"{kind} {site.name}"], [site.urn])


def _name(entity: Entity) -> str:
    resource = entity.resource
    is_elsewhere = not (entity.is_own or resource.is_stub or resource.is_observed)
    return resource.name + (f" in {resource.stack_name}" if is_elsewhere else "")


def _urns(*entities: Entity) -> list[str]:
    return [entity.resource.urn for entity in entities]


def _parts_of(table: RouteTable) -> Iterator[Entity]:
    if not table.is_untouched:
        yield table
    yield from table.separate_routes.sure
