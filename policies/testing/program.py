"""A small stand-in for a Pulumi program, which gives the states of its first preview or of its deployment."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..graph.values import SECRET_SIGNATURE, SIGNATURE
from . import fake_aws
from .engine import State
from .fake_aws import UNKNOWN

_OUTPUT = re.compile(r"⟦(\d+) ([\w.]+)⟧")


class Apply(NamedTuple):
    """A value that is computed from outputs. It is unknown while any of them is."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Secret(NamedTuple):
    """A value that the program marks as secret."""

    value: Any


class Lookup(NamedTuple):
    """A value that a function finds in AWS. It is unknown until it exists, and Pulumi records no dependency."""

    value: Any


def encoded(text: str) -> Apply:
    """The text in base64, as a launch template takes its user data."""
    return Apply(lambda value: base64.b64encode(value.encode()).decode(), (text,))


def computed(value: Any, *sources: Declared) -> Apply:
    """`value`, but depending on the sources too, and unknown until they exist, as a component's outputs are."""
    return Apply(lambda first, *rest: first, (value, *(source.id for source in sources)))


def token(short: str) -> str:
    """`ec2.Vpc` stands for `aws:ec2/vpc:Vpc`."""
    if ":" in short:
        return short
    module, name = short.split(".")
    return f"aws:{module}/{name[0].lower()}{name[1:]}:{name}"


class Declared:
    """One resource of a `Program`. `subnet.id` and `cluster["name"]` are its outputs."""

    def __init__(self, number: int, type_token: str, name: str, inputs: dict[str, Any]) -> None:
        self.number, self.type, self.logical_name, self.inputs = number, type_token, name, inputs
        self.parent: Declared | None = None
        self.depends_on: list[Declared] = []
        self.state: State = {}
        """More keys for its state, such as `ignoreChanges`."""
        self.recorded: State = {}
        """More outputs once it is deployed, as a refresh would record."""

    def __getitem__(self, path: str) -> str:
        """An output. It can stand alone or inside a longer string."""
        return f"⟦{self.number} {path}⟧"

    @property
    def id(self) -> str:
        return self["id"]

    def set(self, **inputs: Any) -> Declared:
        """None removes an input."""
        self.inputs = {key: value for key, value in (self.inputs | inputs).items() if value is not None}
        return self

    def under(self, parent: Declared) -> Declared:
        self.parent = parent
        return self

    def after(self, *others: Declared) -> Declared:
        self.depends_on += others
        return self


class Program:
    """Declare resources with `add("ec2.Vpc", "main", cidrBlock=…)`, and then ask for `states` or `export`."""

    def __init__(self, project: str = "shop", stack: str = "dev") -> None:
        self.project, self.stack = project, stack
        self.declared: dict[int, Declared] = {}
        self._count = 0
        self.root = self.add("pulumi:pulumi:Stack", f"{project}-{stack}")
        self.provider = self.add("pulumi:providers:aws", "default", region="us-west-2")

    def add(self, short_type: str, logical_name: str, /, **inputs: Any) -> Declared:
        self._count += 1
        self.declared[self._count] = Declared(self._count, token(short_type), logical_name, {}).set(**inputs)
        return self.declared[self._count]

    def remove(self, *resources: Declared) -> None:
        for resource in resources:
            del self.declared[resource.number]

    def urn(self, resource: Declared) -> str:
        types = f"{resource.parent.type}${resource.type}" if resource.parent else resource.type
        return f"urn:pulumi:{self.stack}::{self.project}::{types}::{resource.logical_name}"

    def states(self, *, deployed: bool | Callable[[Declared], bool]) -> list[State]:
        rendering = Rendering(self, deployed if callable(deployed) else lambda resource: deployed)
        return [rendering.state(resource) for resource in self.declared.values()]

    def export(self, *, deployed: bool = True) -> str:
        return json.dumps({"version": 3, "deployment": {"resources": self.states(deployed=deployed)}}, indent=1)


class Rendering:
    """Works out each resource's state once, after those whose outputs it uses."""

    def __init__(self, program: Program, is_deployed: Callable[[Declared], bool]) -> None:
        self._program, self._is_deployed = program, is_deployed
        self._states: dict[int, State] = {}

    def state(self, resource: Declared) -> State:
        if resource.number not in self._states:
            self._states[resource.number] = self._render(resource)
        return self._states[resource.number]

    def _render(self, resource: Declared) -> State:
        program, urn = self._program, self._program.urn(resource)
        edges: dict[str, set[str]] = {key: set() for key in resource.inputs}
        inputs = {key: self._value(value, edges[key]) for key, value in resource.inputs.items()}
        if is_aws := resource.type.startswith("aws:"):
            inputs, outputs = self._provided(resource, inputs)
        else:
            outputs = {"id": "provider"} if resource is program.provider else {}
            outputs |= resource.recorded if self._is_deployed(resource) else {}
        return {
            "urn": urn,
            "type": resource.type,
            "id": outputs.get("id", ""),
            "inputs": inputs,
            "outputs": outputs,
            "parent": "" if resource is program.root else program.urn(resource.parent or program.root),
            "provider": f"{program.urn(program.provider)}::provider" if is_aws else "",
            "dependencies": sorted(set(map(program.urn, resource.depends_on)).union(*edges.values())),
            "propertyDependencies": {key: sorted(urns) for key, urns in edges.items()},
        } | resource.state

    def _provided(self, resource: Declared, inputs: State) -> tuple[State, State]:
        """The inputs as the provider checks them, and the outputs that it gives."""
        urn = self._program.urn(resource)
        inputs = fake_aws.checked(urn, inputs)
        exists = self._is_deployed(resource) and UNKNOWN not in json.dumps(inputs)
        return inputs, fake_aws.created(urn, inputs) | resource.recorded if exists else fake_aws.planned(inputs)

    def _value(self, value: Any, edges: set[str]) -> Any:
        if isinstance(value, Apply):
            arguments = [self._value(argument, edges) for argument in value.arguments]
            return UNKNOWN if UNKNOWN in json.dumps(arguments) else value.function(*arguments)
        if isinstance(value, Lookup):
            return self._value(value.value, set())
        if isinstance(value, Secret):
            return {SIGNATURE: SECRET_SIGNATURE, "plaintext": json.dumps(self._value(value.value, edges))}
        if isinstance(value, dict):
            items = {self._value(key, edges): self._value(item, edges) for key, item in value.items()}
            return UNKNOWN if UNKNOWN in items else items
        if isinstance(value, list):
            return [self._value(item, edges) for item in value]
        if not isinstance(value, str):
            return value
        text = _OUTPUT.sub(lambda match: self._output(int(match[1]), match[2], edges), value)
        return UNKNOWN if UNKNOWN in text else text

    def _output(self, number: int, path: str, edges: set[str]) -> str:
        state = self.state(self._program.declared[number])
        edges.add(state["urn"])
        value = state["outputs"]
        for key in path.split("."):
            value = value[int(key)] if isinstance(value, list) else value.get(key) if isinstance(value, dict) else None
        if isinstance(value, dict) and "plaintext" in value:
            value = json.loads(value["plaintext"])
        return str(value or UNKNOWN)
