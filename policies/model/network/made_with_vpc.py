"""The table, the ACL and the security group that AWS makes with a VPC, and the resources that adopt them."""

from __future__ import annotations

from typing import Self, TypeVar

from ...graph import Candidates, Doubt, Kind, Props, Resource, or_else
from ..core import kinds
from ..core.entity import Entity, once, refers
from ..core.stack import Stack
from .vpc import Vpc

E = TypeVar("E", bound=Entity)


class MadeWithVpc(Entity):
    """A table, an ACL or a security group. AWS makes one of each with a VPC, and a `Default…` resource adopts it."""

    ADOPTER: tuple[str, str, Kind]
    """The adopting type, its property that leads to the VPC, and the kind of that reference."""
    original_label: str

    @classmethod
    def wrap(cls, stack: Stack, resource: Resource) -> Self:
        if resource.type in Vpc.TYPES and (adopter := stack.shared(cls._adopters).get(resource)):
            return stack.view(cls, adopter)
        return cls(stack, resource)

    @classmethod
    def _adopters(cls, stack: Stack) -> dict[Resource, Resource]:
        adopter_type, key, kind = cls.ADOPTER
        adopters = stack.graph.of_type(adopter_type)
        return {vpc: adopter for adopter in adopters for vpc in stack.graph.resolve(adopter.inputs, key, kind).sure}

    @classmethod
    def unless_looked_up(cls, found: Candidates[Self]) -> Candidates[Self]:
        """Doubts, on a cautious model, an unknown id that is computed from a VPC alone.

        `vpc.defaultRouteTableId` and a table that is looked up by `vpcId` leave the same edge. A look-up is likely
        where a component made others of this class, because components seldom hand out their ids.
        """
        original = found.sure[0] if found.doubt and found.is_exact and len(found.sure) == 1 else None
        if original is None or not original.may_stand_for_another:
            return found
        reason = f"an id that is computed from {original.vpc.one()} may be looked up, and not that of {original}"
        doubt = original.stack.caveat(Doubt(reason, "preview again once it is deployed", pending=True))
        return Candidates.one_of([original], doubt, complete=False) if doubt else found

    @property
    def is_original(self) -> bool:
        """It is the one that AWS made with the VPC, adopted or not."""
        return self.is_untouched or self.resource.type == self.ADOPTER[0]

    @once
    def may_stand_for_another(self) -> bool:
        """It is the VPC's original one, and a component made others in that VPC."""
        return (
            self.is_original
            and self.vpc.is_exact
            and not self.stack.shared(self._vpcs_with_nested).isdisjoint(self.vpc)
        )

    @classmethod
    def _vpcs_with_nested(cls, stack: Stack) -> set[Vpc]:
        nested = (
            it for it in stack.all(cls) if any(parent.is_component for parent in stack.graph.ancestors(it.resource))
        )
        return {vpc for it in nested if not it.is_original for vpc in it.vpc}

    def __str__(self) -> str:
        return f"the {self.original_label} of {self.vpc.one()}" if self.is_untouched else super().__str__()

    @property
    def is_untouched(self) -> bool:
        """It is the one that AWS made with the VPC, and no `Default…` resource adopts it."""
        return self.resource.type in Vpc.TYPES

    @property
    def is_made_by_aws(self) -> bool:
        return self.is_untouched

    def inline(self, cls: type[E], props: Props, key: str) -> list[E]:
        return [] if self.is_made_by_aws or self.resource.is_stub else super().inline(cls, props, key)

    def manages(self, key: str) -> bool:
        """It gives the list inline, even as an empty one, so the provider deletes any other entry."""
        if self.is_made_by_aws or self.resource.is_observed or self.resource.ignores(key):
            return False
        return self.props.declares(key)

    def recorded(self, cls: type[E], key: str) -> list[E]:
        """The routes or rules that a refresh recorded. Something else made them, or this update deletes them."""
        is_unmanaged = self.exists and not or_else(lambda: self.manages(key), True)
        return self.inline(cls, self.resource.outputs, key) if is_unmanaged else []

    def joined(self, inline: list[E], separate: Candidates[E], recorded: list[E], noun: str) -> Candidates[E]:
        """Its routes or rules: the inline ones, the separate resources, and perhaps those that a refresh recorded."""
        doubt = self.hidden or separate.doubt
        if recorded and not doubt:
            reason = f"{self.resource} has {noun} that no program in view declares"
            doubt = Doubt(reason, "add their stack to external-resources")
        complete = separate.is_complete and self.hidden is None
        return Candidates.perhaps(
            [*separate.unsure, *recorded], doubt, sure=[*inline, *separate.sure], complete=complete
        )

    @refers
    def vpc(self) -> Candidates[Vpc]:
        if self.is_untouched:
            return Candidates([self.stack.view(Vpc, self.resource)])
        adopter_type, key, kind = self.ADOPTER
        if self.resource.type != adopter_type:
            return self.refer(Vpc, self.props, "vpcId")
        found = self.refer(Vpc, self.props, key, kind)
        stub = next((vpc.props.doubt for vpc in found if vpc.resource.is_stub and kind is not kinds.VPC), None)
        return Candidates.unknown(stub) if stub else found

    @once
    def hidden(self) -> Doubt | None:
        """Why it may have routes or rules that are not in view. None where it cannot."""
        if not self.is_untouched:
            return self.props.doubt
        return self.vpc.one().hidden or self.stack.shared(self._unplaced_adopter)

    @classmethod
    def _unplaced_adopter(cls, stack: Stack) -> Doubt | None:
        adopter_type, key, kind = cls.ADOPTER
        links = (stack.graph.resolve(adopter.inputs, key, kind) for adopter in stack.graph.of_type(adopter_type))
        return next((link.doubt for link in links if not link.is_exact), None)
