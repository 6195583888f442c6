"""Routes, whether they are resources or inline entries of a table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from ...graph import PENDING, Candidates, Doubt, Undecided, known, or_else
from .. import network
from ..cidr import GLOBAL_IPV6, Cidr, CidrField
from ..core import tokens
from ..core.entity import Entity, Link, once, refers
from .prefix_list import PrefixList
from .target import FIELDS, NOT_ON_DEFAULT_TABLE, Target, Via

if TYPE_CHECKING:
    from ..core.stack import Stack
    from .table import RouteTable
    from .vpc import Vpc

PREFIX_LIST_FIELD = "destinationPrefixListId"
_NOT_ONE = Doubt("a route does not have exactly one target and one destination", "correct it")


class Route(Entity):
    """An `ec2.Route`, or one entry of a table's inline `routes`. The two spell their destinations differently."""

    label = "route"
    TYPES = (tokens.ROUTE, tokens.ROUTE_TABLE, tokens.DEFAULT_ROUTE_TABLE)

    holder: RouteTable | None = None
    """The table that lists it inline. None for an `ec2.Route`."""
    prefix_list = Link(PrefixList, PREFIX_LIST_FIELD)

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        tables: Iterable[Any] = stack.all(network.RouteTable)
        separate = [stack.view(cls, resource) for resource in stack.graph.of_type(tokens.ROUTE)]
        return separate + [route for table in tables for route in table.inline_routes]

    def __str__(self) -> str:
        to = or_else(lambda: f"route to {self.destination}", "route")
        return f"the {to} in {self.holder}" if self.holder else self.title + to.removeprefix("route")

    @property
    def identity(self) -> str:
        """`routes[0.0.0.0/0]` for an inline route, wherever in the list it stands."""
        if not self.holder:
            return ""
        written = [f"{text}" for _, text in known(self._cidr_fields, lambda field: self.props.text(field.key))]
        lists = [prefix_list.resource.name for prefix_list in self.prefix_list.sure]
        return f"routes[{','.join(written + lists)}]"

    @property
    def is_inline(self) -> bool:
        return self.holder is not None

    @once
    def table(self) -> Candidates[RouteTable]:
        return Candidates([self.holder]) if self.holder else self._named_table

    @once
    def separate_table(self) -> Candidates[RouteTable]:
        """The table, for a route that is a resource of its own."""
        return Candidates() if self.holder else self._named_table

    @refers
    def _named_table(self) -> Candidates[RouteTable]:
        return network.RouteTable.unless_looked_up(self.refer(network.RouteTable, self.props, "routeTableId"))

    @once
    def _cidr_fields(self) -> tuple[CidrField, CidrField]:
        ipv4, ipv6 = (
            ("cidrBlock", "ipv6CidrBlock") if self.holder else ("destinationCidrBlock", "destinationIpv6CidrBlock")
        )
        return CidrField(self.props, ipv4, 4), CidrField(self.props, ipv6, 6)

    def cidr_fields(self) -> Iterable[CidrField]:
        return self._cidr_fields

    @property
    def destination_keys(self) -> list[str]:
        return [*(field.key for field in self._cidr_fields), PREFIX_LIST_FIELD]

    @once
    def destination_fields(self) -> list[str]:
        """The destination properties that are set or unknown."""
        return [key for key in self.destination_keys if self.props.may_be_set(key)]

    def given_destination_fields(self) -> list[str]:
        """The destination properties that are certainly set. Undecided if an unknown one could make a second."""
        given = [key for key, _ in known(self.destination_fields, self.props.text)]
        return given if len(given) > 1 else [key for key in self.destination_fields if self.props.is_set(key)]

    @once
    def _destination_field(self) -> CidrField | None:
        if len(self.destination_fields) != 1:
            raise Undecided(_NOT_ONE)
        return next((field for field in self._cidr_fields if field.key in self.destination_fields), None)

    @property
    def destination_key(self) -> str:
        """The property that holds its one destination."""
        return self._destination_field.key if self._destination_field else PREFIX_LIST_FIELD

    @property
    def is_to_prefix_list(self) -> bool:
        return self._destination_field is None

    @once
    def cidr(self) -> Cidr | None:
        """The destination block. None for a route to a prefix list."""
        return self._destination_field.value() if self._destination_field else None

    @once
    def destination(self) -> Cidr | PrefixList:
        return self.cidr or self.prefix_list.one()

    @once
    def version(self) -> int | None:
        """The destination's IP version, 4 or 6. The property that holds a block shows it, even if that is unknown."""
        return (
            self._destination_field.version
            if self._destination_field
            else self.prefix_list.agree(lambda it: it.version)
        )

    def covers(self, cidr: Cidr) -> bool:
        field = self._destination_field
        return (
            field is not None and field.version == cidr.version and self.cidr is not None and self.cidr.contains(cidr)
        )

    def is_default(self, version: int) -> bool:
        """It is a route to 0.0.0.0/0 or ::/0. One to a half, such as 0.0.0.0/1, or to 2000::/3 counts too."""
        field = self._destination_field
        if field is None or field.version != version or self.cidr is None:
            return False
        return self.cidr.prefix <= 1 or (version == 6 and self.cidr.contains(GLOBAL_IPV6))

    @once
    def targets(self) -> list[Target]:
        """The target fields that are set or unknown."""
        raw = self.props.raw
        values = {field: value for field in FIELDS if (value := raw(field)) is not None and value != ""}
        if Via.INTERFACE.field in values:
            values.pop(Via.INSTANCE.field, None)  # a refresh records an instance under both
        return [self._target(field, value) for field, value in values.items()]

    def _target(self, field: str, value: object) -> Target:
        target = Target(self, field, value)
        # Inline routes share their edges, so one unknown in a field stands for all of the table's.
        return self.holder.pending_targets.setdefault(field, target) if self.holder and value is PENDING else target

    @once
    def target(self) -> Target:
        targets = self.targets if len(self.targets) == 1 else [target for target in self.targets if target.is_traced]
        if len(targets) != 1:
            raise Undecided(_NOT_ONE)
        return targets[0]

    @refers
    def gateway(self) -> Candidates[Entity]:
        """The NAT or internet gateway that it leads to."""
        if self.goes_to(Via.NAT):
            return self.target.entities(network.NatGateway)
        return self.target.entities(network.InternetGateway) if self.goes_to(Via.INTERNET) else Candidates()

    @once
    def vpc(self) -> Candidates[Vpc]:
        return self.table.then(lambda table: table.vpc)

    def goes_to(self, *vias: Via) -> bool:
        return self.target.is_a(*vias)

    def takes(self, field: str) -> bool:
        """The resource's type has this target field."""
        if self.resource.type == tokens.DEFAULT_ROUTE_TABLE:
            return field not in NOT_ON_DEFAULT_TABLE
        return field != Via.INSTANCE.field
