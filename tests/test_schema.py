"""Every type token and property name that the model reads, against pulumi-aws."""

import importlib
import inspect
import keyword
import typing

import pulumi
import pytest

from policies.graph import Props
from policies.model.core import kinds, tokens
from policies.testing.runner import check

from .cases import CASES

AWS_TOKENS = sorted(token for token in tokens.ALL if token.startswith("aws:"))
# Objects whose keys are not the provider's: JSON and YAML documents, and what CloudFormation holds.
DOCUMENTS = ("assumeRolePolicy.", "policy.", "inlinePolicies.policy.", "userData", "templateBody.")
# One class reads several types, so it asks each for what only some have. Every name must be some sibling's.
SIBLINGS = [
    {tokens.ROUTE, tokens.ROUTE_TABLE, tokens.DEFAULT_ROUTE_TABLE},
    {tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION, tokens.INSTANCE},
    {tokens.RESERVATION, tokens.CAPACITY_BLOCK},
    {tokens.IPV4_BLOCK, tokens.IPV6_BLOCK},
]


def resource_class(token):
    _, path, name = token.split(":")
    module = path.partition("/")[0]
    return getattr(importlib.import_module(f"pulumi_aws.{module}{'_' * keyword.iskeyword(module)}"), name)


def properties_of(cls):
    """Each property's name on the wire, with the classes of the objects that it holds."""
    module = importlib.import_module(cls.__module__)
    scope = vars(importlib.import_module(module.__package__)) | vars(module)
    found = {}
    for _, member in inspect.getmembers(cls, lambda it: isinstance(it, property)):
        if name := getattr(member.fget, "_pulumi_name", None):
            annotation = typing.get_type_hints(member.fget, scope)["return"]
            found[name] = [it for it in _classes_in(annotation) if pulumi._types.is_output_type(it)]
    return found


def _classes_in(annotation):
    yield from [annotation] * isinstance(annotation, type)
    for argument in typing.get_args(annotation):
        yield from _classes_in(argument)


def exists(token, path):
    holders = [resource_class(token)]
    for key in path.split("."):
        known = [properties_of(holder) for holder in holders]
        if not any(key in properties for properties in known):
            return path == "id"
        holders = [inner for properties in known for inner in properties.get(key, ())]
    return True


@pytest.mark.parametrize("token", AWS_TOKENS)
def test_type_token(token):
    assert f"'{token}'" in inspect.getsource(resource_class(token))


def test_the_keys_of_each_kind_of_reference():
    for kind in (value for value in vars(kinds).values() if isinstance(value, kinds.Kind)):
        paths = [(token, path) for token, keys in kind.keys.items() for path in keys] + list(kind.carriers.items())
        assert [pair for pair in paths if not exists(*pair)] == []


def test_every_property_that_the_cases_make_the_model_read(monkeypatch):
    read, raw = set(), Props.raw

    def recording(props, key):
        read.add((props.resource.type, props.path + key))
        return raw(props, key)

    monkeypatch.setattr(Props, "raw", recording)
    for case in CASES:
        check(case.program().states(deployed=True), case.config)
    read = {(token, path) for token, path in read if token in AWS_TOKENS and not path.startswith(DOCUMENTS)}
    assert len(read) > 300

    def is_known(token, path):
        family = next((siblings for siblings in SIBLINGS if token in siblings), {token})
        return any(exists(sibling, path) for sibling in family)

    # Every resource is asked for the first two. Only AWS and the configuration give a reservation's zone id.
    extra = {(token, "availabilityZoneId") for token in (tokens.RESERVATION, tokens.CAPACITY_BLOCK)}
    assert [pair for pair in read - extra if pair[1] not in ("region", "tagsAll") and not is_known(*pair)] == []
