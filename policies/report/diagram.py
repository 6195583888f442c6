"""A Mermaid diagram of the VPCs, zones, subnets, routes and nodes, with the faults marked."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from ..audit import Result, printable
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

_MOST_VPCS, _MOST_SUBNETS, _MOST_USERS, _MOST_ROUTES = 3, 18, 8, 4
"""Past these, a diagram cannot be read. What has a fault is drawn first."""
_UNSAFE = re.compile(r"[^A-Za-z0-9 ./,-]")
_BLOCKS, _WARNS = "blocks", "warns"
_STYLES = {
    _BLOCKS: "fill:#ffd7d5,stroke:#cf222e,stroke-width:3px,color:#000",
    _WARNS: "fill:#fff1b8,stroke:#9a6700,stroke-width:2px,color:#000",
}

User = Fleet | Cluster | FargateProfile


def with_diagram(model: Stack, result: Result) -> Result:
    return result._replace(diagram=_Diagram(model, result).draw())


def _label(*lines: object) -> str:
    """Anything but plain characters becomes a Mermaid entity, so that no name can end the label."""
    texts = (printable(f"{line}")[:80] for line in lines if line)
    return '"' + ("<br>".join(_UNSAFE.sub(lambda char: f"#{ord(char[0])};", text) for text in texts) or " ") + '"'


class _Diagram:
    def __init__(self, model: Stack, result: Result) -> None:
        self._model = model
        self._faults: dict[str, dict[str, bool]] = defaultdict(dict)
        for finding in result.findings:
            rules = self._faults[finding.site.urn]
            rules[finding.rule] = rules.get(finding.rule, False) or finding.blocks
        self._ids: dict[object, str] = {}
        self._lines: list[str] = []
        self._edges: dict[str, None] = {}
        self._marks: dict[str, str] = {}

    def draw(self) -> str:
        model = self._model
        nodes = dict(known(model.own(Fleet), lambda fleet: fleet.membership))
        fleets = [fleet for fleet in model.own(Fleet) if fleet in nodes or self._rules(fleet)]
        users: list[User] = [*fleets, *model.own(FargateProfile), *model.own(Cluster)]
        users = sorted(users, key=lambda user: not self._rules(user))[:_MOST_USERS]
        named = [subnet for user in users for subnet in user.subnets]
        at_fault = {subnet for user in users if self._rules(user) for subnet in user.subnets}
        subnets = sorted(
            dict.fromkeys([*named, *model.own(Subnet)]), key=lambda it: not (it in at_fault or self._is_near_fault(it))
        )
        homes: dict[Vpc | None, list[Subnet]] = defaultdict(list)
        for subnet in subnets[:_MOST_SUBNETS]:
            homes[or_else(subnet.vpc.one, None)].append(subnet)
        if not homes:
            return ""
        for vpc, members in list(homes.items())[:_MOST_VPCS]:
            self._vpc(vpc, members)
        for user in users:
            self._user(user)
        if left_out := sum(subnet not in self._ids for subnet in subnets):
            self._lines.append(f"  more[{_label(f'{left_out} more subnets are not shown')}]")
        styles = [f"  classDef {name} {style}" for name, style in _STYLES.items()]
        return "\n".join(
            [
                "flowchart LR",
                *self._lines,
                *self._edges,
                *styles,
                *(f"  class {key} {mark}" for key, mark in self._marks.items()),
            ]
        )

    def _rules(self, *entities: Entity) -> dict[str, bool]:
        return {
            rule: blocks
            for it in entities
            if it.is_own
            for rule, blocks in self._faults.get(it.resource.urn, {}).items()
        }

    def _is_near_fault(self, subnet: Subnet) -> bool:
        return bool(self._rules(subnet, *(part for table in subnet.route_table for part in _parts_of(table))))

    def _id(self, key: object) -> str:
        return self._ids.setdefault(key, f"n{len(self._ids)}")

    def _node(self, key: object, shape: str, lines: Iterable[object], parts: Iterable[Entity] = ()) -> str:
        if key not in self._ids:
            rules = self._rules(*parts)
            half = len(shape) // 2
            label = _label(*lines, *(f"! {rule}" for rule in sorted(rules)))
            self._lines.append(f"  {self._id(key)}{shape[:half]}{label}{shape[half:]}")
            if rules:
                self._marks[self._ids[key]] = _BLOCKS if any(rules.values()) else _WARNS
        return self._ids[key]

    def _vpc(self, vpc: Vpc | None, subnets: list[Subnet]) -> None:
        title = f"VPC {vpc.resource.name} {or_else(partial(vpc.block, 4), None) or ''}" if vpc else "VPC not in view"
        self._lines.append(f"  subgraph {self._id(('vpc', vpc))}[{_label(title)}]")
        if vpc and self._rules(vpc):
            self._node(vpc, "[]", [f"VPC {vpc.resource.name}"], [vpc])
        zones: dict[str, list[Subnet]] = defaultdict(list)
        for subnet in subnets:
            zones[or_else(lambda: str(subnet.zone), "zone not known")].append(subnet)  # noqa: B023
        for zone, members in sorted(zones.items()):
            self._lines.append(f"  subgraph {self._id((vpc, zone))}[{_label(zone)}]")
            for subnet in members:
                lines = [subnet.resource.name, or_else(partial(subnet.block, 4), None)]
                self._node(subnet, "[]", lines, [subnet, *subnet.table_associations.sure])
            self._lines.append("  end")
        for subnet in subnets:
            for table in subnet.route_table.sure:
                self._edges[f"  {self._ids[subnet]} --- {self._table(table)}"] = None
        self._lines.append("  end")

    def _table(self, table: RouteTable) -> str:
        if table not in self._ids:
            name = "main route table" if table.is_untouched else f"route table {table.resource.name}"
            node = self._node(table, "[[]]", [name], _parts_of(table))
            routes = sorted(table.routes.sure, key=lambda route: route.is_inline or not self._rules(route))
            for route, target in islice(known(routes, self._target), _MOST_ROUTES):
                self._edges[f"  {node} -->|{_label(or_else(lambda: route.destination, 'unknown'))}| {target}"] = None  # noqa: B023
        return self._ids[table]

    def _target(self, route: Route) -> str:
        if gateway := or_else(lambda: route.gateway.one(), None):
            inside = or_else(gateway.subnet.one, None) if isinstance(gateway, NatGateway) else None
            lines = [f"{gateway.label} {gateway.resource.name}", inside and f"in {inside.resource.name}"]
            return self._node(gateway, "{{}}", lines, [gateway])
        name = str(route.target).replace('"', "")
        return self._node(name, "{{}}", [name])

    def _user(self, user: User) -> None:
        parts: list[Entity] = [user]
        if isinstance(user, Fleet):
            parts += (source for _, source in known(user.launches, lambda launch: launch.source))
        node = self._node(user, "([])", [user.label, user.resource.name], parts)
        for subnet in user.subnets:
            if subnet in self._ids:
                self._edges[f"  {node} {'-->' if subnet in user.subnets.sure else '-.->'} {self._ids[subnet]}"] = None


def _parts_of(table: RouteTable) -> Iterator[Entity]:
    if not table.is_untouched:
        yield table
    yield from table.separate_routes.sure
