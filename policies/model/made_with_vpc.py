"""The table, the ACL and the security group that AWS makes with a VPC, and the resources that adopt them."""

from __future__ import annotations

from typing import Self

from ..graph import Candidates, Doubt, Kind, Resource
from . import kinds
from .entity import Entity, once, refers
from .stack import Stack
from .vpc import Vpc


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

    def __str__(self) -> str:
        return f"the {self.original_label} of {self.vpc.one()}" if self.is_untouched else super().__str__()

    @property
    def is_untouched(self) -> bool:
        """It is the one that AWS made, and nothing adopts it."""
        return self.resource.type in Vpc.TYPES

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
        """Set when its contents may not all be in view."""
        if not self.is_untouched:
            return self.props.doubt
        return self.vpc.one().hidden or self.stack.shared(self._unplaced_adopter)

    @classmethod
    def _unplaced_adopter(cls, stack: Stack) -> Doubt | None:
        adopter_type, key, kind = cls.ADOPTER
        links = (stack.graph.resolve(adopter.inputs, key, kind) for adopter in stack.graph.of_type(adopter_type))
        return next((link.doubt for link in links if not link.is_exact), None)
