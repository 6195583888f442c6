"""The base of every model class, and the descriptors with which they are declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from ...graph import Candidates, Kind, Props, Resource, Undecided
from . import tokens

if TYPE_CHECKING:
    from ..cidr import CidrField
    from .stack import Stack

T = TypeVar("T")
E = TypeVar("E", bound="Entity")

ENTITY_CLASSES: list[type[Entity]] = []
"""Every class of the model, an organisation's own too."""


class Entity:
    """Something that a rule can judge or name. Reading what is not known raises `Undecided`."""

    label: str = "resource"
    TYPES: ClassVar[tuple[str, ...]] = ()
    KIND: ClassVar[Kind]
    REFERENCES: ClassVar[tuple[str, ...]] = ()
    holder: Entity | None = None
    """What lists it inline."""
    listed_at: tuple[str, int] | None = None
    """The holder's property that lists it, and its place there."""

    def __init_subclass__(cls) -> None:
        ENTITY_CLASSES.append(cls)
        cls.REFERENCES = (*cls.REFERENCES, *(name for name, value in vars(cls).items() if isinstance(value, refers)))

    def __init__(self, stack: Stack, resource: Resource, props: Props | None = None, slot: str = "") -> None:
        self.stack, self.resource = stack, resource
        self.props = props or stack.inputs(resource)
        self.slot = slot
        """Tells apart the entities that one resource holds, such as inline routes."""

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        return [stack.view(cls, resource) for resource in stack.graph.of_type(*cls.TYPES)]

    @classmethod
    def wrap(cls, stack: Stack, resource: Resource) -> Self:
        return cls(stack, resource)

    @classmethod
    def selects(cls, subject: Any) -> bool:
        """Whether a check on this class applies to a subject that `find` gave."""
        return True

    @classmethod
    def is_sure_of(cls, subject: Any) -> bool:
        """False where a selected subject may not be of this class after all, so that findings only warn."""
        return True

    def __str__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        resource = self.resource
        if resource.is_stub or resource.is_observed:
            return f"{self.label} {resource.name}"
        return f'{self.label} "{resource.name}"' + ("" if self.is_own else f" of stack {resource.stack_name}")

    @property
    def owner(self) -> Entity:
        """The entity that stands for its whole resource."""
        return self.holder or self

    @property
    def is_own(self) -> bool:
        """It belongs to the stack being checked."""
        return self.resource.origin == self.stack.origin

    @property
    def exists(self) -> bool:
        """It is deployed, and this update does not replace it. A `local` check cannot tell, and reads False."""
        return self.resource.exists

    @property
    def identity(self) -> str:
        """Tells it from the other entries of its resource, in a way that outlasts an edit of their list."""
        return ""

    def cidr_fields(self) -> Iterable[CidrField]:
        return ()

    def refer(self, target: type[E], props: Props, key: str, kind: Kind | None = None) -> Candidates[E]:
        stack = self.stack
        return stack.graph.resolve(props, key, kind or target.KIND).map(lambda resource: stack.view(target, resource))

    def inline(self, cls: type[E], props: Props, key: str) -> list[E]:
        """The entries of one of its lists, as entities."""
        entries = []
        for number, block in enumerate(props.blocks(key)):
            entry = cls(self.stack, self.resource, block, f"{key} {number}")
            entry.holder, entry.listed_at = self, (key, number)
            entries.append(entry)
        return entries

    def inside(self, *component_types: str) -> Resource | None:
        """The nearest enclosing component of one of these types."""
        ancestors = self.stack.graph.ancestors(self.resource)
        return next((ancestor for ancestor in ancestors if ancestor.type in component_types), None)

    def depends_on(self, other: Entity, *, through_parents: bool = False) -> bool:
        return self.stack.graph.depends_on(self.resource, other.resource, through_parents=through_parents)


def read_types() -> frozenset[str]:
    """The type tokens whose properties the model reads."""
    return tokens.ALL.union(*(cls.TYPES for cls in ENTITY_CLASSES))


class once(Generic[T]):  # noqa: N801
    """A cached property that also remembers being undecided, and takes no lock."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self._doubt_name = name, f"{name} doubt"

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> T | Self:
        if instance is None:
            return self
        cache = instance.__dict__
        if doubt := cache.get(self._doubt_name):
            raise Undecided(doubt)
        try:
            value = cache[self.name] = self._compute(instance)
        except Undecided as undecided:
            cache[self._doubt_name] = undecided.doubt
            raise
        return value


def _field(read: Callable[[Props, str], T], dotted: str) -> once[T]:
    path = tuple(dotted.split("."))
    return once(lambda entity: read(entity.props.at(path), path[-1]))


def text(path: str) -> once[str | None]:
    return _field(Props.text, path)


def texts(path: str) -> once[list[str]]:
    return _field(Props.texts, path)


def number(path: str) -> once[int | None]:
    return _field(Props.number, path)


def is_set(path: str) -> once[bool]:
    return _field(Props.is_set, path)


def flag(path: str, *, default: bool = False) -> once[bool]:
    return _field(lambda props, key: default if (value := props.flag(key)) is None else value, path)


def settled(path: str) -> once[str | None]:
    """The input, or else what AWS chose."""
    return once(lambda entity: entity.resource.settled(*path.split(".")))


class refers(once[T]):  # noqa: N801
    """A `once` that resolves references. Reading them all shows what a stack names and does not hold."""


def best_spelling(references: Iterable[Candidates[E]]) -> Candidates[E]:
    """Of several properties that can hold one reference, a known one beats an unknown one."""
    best: Candidates[E] = Candidates()
    for found in references:
        if found and found.is_exact:
            return found
        best = best or found
    return best


class Link(refers[Candidates[E]]):
    """A property that points at other entities: `subnets = Link(Subnet, "vpcConfig.subnetIds")`.

    Give several paths where the provider takes several, such as an id or a name. For a class that is defined later,
    give a function that returns it.
    """

    def __init__(self, target: type[E] | Callable[[], type[E]], *paths: str, kind: Kind | None = None) -> None:
        super().__init__(self._resolve)
        self._target, self._kind = target, kind
        self._paths = [tuple(path.split(".")) for path in paths]

    def _resolve(self, entity: Entity) -> Candidates[E]:
        target: Any = self._target if isinstance(self._target, type) else self._target()
        return best_spelling(entity.refer(target, entity.props.at(path), path[-1], self._kind) for path in self._paths)


class Attached(once[Candidates[E]]):
    """A link read backwards. A subnet's associations are `Attached(lambda: TableAssociation, lambda it: it.subnet)`."""

    def __init__(self, source: Callable[[], type[E]], link: Callable[[Any], Candidates[Entity]]) -> None:
        super().__init__(lambda entity: entity.stack.attached(source(), link, entity.resource))
