"""The files that a stack is read from, and what is said of other files."""

import gzip
import io
import json
import tarfile
import zipfile

import pytest

from policies import inputs
from policies.inputs import InputError
from policies.sources.state import read_stack, read_state
from policies.testing.change import Change
from policies.testing.runner import check, export_of
from policies.testing.shop import Shop

from .cases.changes.parts import delete_first, rename
from .cases.changes.previews import result_of


def working():
    shop = Shop()
    shop.managed()
    return shop


def encoded(document):
    return json.dumps(document).encode()


def rules_on(deployment):
    return [it.rule for it in result_of(read_state(encoded({"deployment": deployment}), "file"), None).findings]


def without(shop, resource):
    """The deployed states but for one, and that one."""
    states = {state["urn"]: state for state in shop.states(deployed=True)}
    left_out = states.pop(shop.urn(resource))
    return list(states.values()), left_out


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_backends_own_file_is_read_like_an_export(pack):
    states = working().states(deployed=True)
    data = pack(encoded({"version": 3, "checkpoint": {"stack": "dev", "latest": {"resources": states}}}))
    assert [it.urn for it in read_state(data, "file")] == [state["urn"] for state in states]


@pytest.mark.parametrize("rest", [{"deployment": None}, {"deployment": {}}, {"checkpoint": {"stack": "dev"}}])
def test_a_stack_that_was_never_deployed_is_empty(rest):
    assert read_stack(encoded({"version": 3} | rest), "file") == ([], None)


def test_the_size_limit_holds_once_a_file_is_decompressed(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="larger than the limit of 1 MiB once it is decompressed"):
        read_state(gzip.compress(b" " * (2 << 20)), "file")


@pytest.mark.parametrize("part", ["igw", "private_route", "nat", "vpc", "private_table", "entry"])
def test_what_is_read_with_get_is_neither_judged_nor_missing(part):
    shop = working()
    shop.nodes(name="own")
    states, read = without(shop, getattr(shop, part))
    assert rules_on({"resources": [*states, read | {"external": True, "inputs": {}}]}) == []


@pytest.mark.parametrize("part", ["igw", "private_route"])
def test_what_an_interrupted_update_was_creating_is_not_missing(part):
    shop = working()
    if part == "igw":  # a route that names the gateway would show that there is one
        shop.remove(shop.public_route)
        shop.route("public-out", shop.public_table, transitGatewayId="tgw-01")
    states, pending = without(shop, getattr(shop, part))
    assert rules_on({"resources": states}) != []
    operation = {"type": "creating", "resource": {**pending, "id": None, "outputs": None}}
    assert rules_on({"resources": states, "pending_operations": [operation]}) == []


def test_a_preview_gives_both_sides():
    shop = working()
    spare = shop.subnet("spare", "10.0.20.0/24")
    spare.state["retainOnDelete"] = True
    old = shop.states(deployed=True)
    shop.remove(spare)
    rename(shop, shop.igw, alias=True)
    delete_first(shop.nat.set(subnetId=shop.public[1].id))
    after, before = ({it.name: it for it in side} for side in read_stack(Change(shop, old).preview_json(), "file"))
    assert ("spare" in after, before["spare"].is_retained_on_delete) == (False, True)
    assert (after["igw-2"].aliases, after["igw-2"].exists) == ([before["igw"].urn], True)
    assert (after["nat"].exists, after["nat"].deletes_before_replace, before["nat"].exists) == (False, True, True)


def test_a_stack_reference_is_on_both_sides_of_a_preview():
    root, *_ = working().states(deployed=True)
    urn = "urn:pulumi:dev::shop::pulumi:pulumi:StackReference::network"
    reference = {"urn": urn, "external": True, "inputs": {"name": "acme/network/dev"}}
    steps = [{"op": op, "oldState": it, "newState": it} for op, it in (("same", root), ("read", reference))]
    for side in read_stack(encoded({"steps": steps}), "file"):
        assert (side[1].is_stub, side[1].inputs.text("name")) == (True, "acme/network/dev")


def test_what_a_refresh_finds_gone_is_not_in_the_way():
    shop = working()
    states = shop.states(deployed=True)
    steps = [{"op": "same", "oldState": it, "newState": it} for it in states if it["urn"] != shop.urn(shop.nat)]
    nat = without(shop, shop.nat)[1]
    steps += [{"op": "delete", "oldState": nat}, {"op": "create", "newState": nat}]
    assert result_of(*read_stack(encoded({"steps": steps}), "file")).findings == []


def test_only_an_export_is_told_to_show_its_secrets():
    shop = working()
    shop.vpc.set(cidrBlock="[secret]")
    states = shop.states(deployed=True)
    of_export = {it.remedy for it in check(states).undecided}
    of_preview = {it.remedy for it in result_of(*read_stack(Change(shop, states).preview_json(), "file")).undecided}
    assert "export the stack with --show-secrets" in of_export
    assert "run the preview with --policy-pack" in of_preview
    assert not any("--show-secrets" in remedy for remedy in of_preview)


def archive(open_archive, add):
    data = io.BytesIO()
    with open_archive(data) as opened:
        add(opened)
    return data.getvalue()


EXPORT = export_of(Shop().states(deployed=True))
OTHER_FILES = {
    "a Terraform state": encoded({"version": 4, "terraform_version": "1.9.0", "lineage": "MARKER", "resources": []}),
    "a Terraform plan": encoded({"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}}),
    "a policy configuration": encoded({"all": "advisory", "node-iam": {"enforcementLevel": "disabled"}}),
    "goes after --config": encoded({"version": 2, "policies": {}}),
    "a Pulumi.yaml": b"name: MARKER\nruntime: python\n",
    "Pulumi.<stack>.yaml": b"encryptionsalt: MARKER\nconfig:\n  aws:region: us-west-2\n",
    "pulumi stack output": encoded({"vpcId": "MARKER", "version": "1.31"}),
    "pulumi config --json": encoded({"aws:region": {"value": "MARKER", "secret": False}}),
    "pulumi stack ls": encoded([{"name": "MARKER", "current": True}]),
    "event log": b'{"sequence":0,"timestamp":1,"preludeEvent":{}}\n{"sequence":1,"timestamp":1,"cancelEvent":{}}\n',
    "without --json": "\x1b[1mPreviewing update (MARKER):\x1b[0m\n".encode("utf-16"),
    "leave out `2>&1`": b"warning: A new version of Pulumi is available.\n" + EXPORT,
    "an error message from Pulumi": b"error: no stack named MARKER found\n",
    "the `.attrs` file": encoded({"user.content_type": "text/plain", "md5": "MARKER"}),
    "op that is not known": encoded({"steps": [{"op": "same."}]}),
    "--save-plan": encoded({"manifest": {}, "resourcePlans": {}}),
    "only the `deployment` part": encoded({"manifest": {}, "resources": []}),
    "only the list of resources": encoded([{"urn": "MARKER"}]),
    "a CloudFormation template": b"AWSTemplateFormatVersion: '2010-09-09'\n",
    "HTML": b"<!doctype html><title>MARKER</title>",
    "a zip archive": archive(lambda data: zipfile.ZipFile(data, "w"), lambda it: it.writestr("tfplan", "MARKER")),
    "a tar archive": gzip.compress(
        archive(lambda data: tarfile.open(fileobj=data, mode="w"), lambda it: it.addfile(tarfile.TarInfo("a")))  # noqa: SIM115
    ),
    "compressed twice": gzip.compress(gzip.compress(EXPORT)),
    "damaged or cut short": gzip.compress(EXPORT)[:-20],
    "not valid JSON": EXPORT[:-20],
    "pending_operations is not a list": encoded({"deployment": {"pending_operations": {"a": 1}}}),
    "pending operation 1 has no valid urn": encoded({"deployment": {"pending_operations": [{"type": "creating"}]}}),
    "checkpoint.latest is not an object": encoded({"checkpoint": {"latest": []}}),
}


@pytest.mark.parametrize("expected", OTHER_FILES)
def test_another_file_is_told_what_it_seems_to_be(expected):
    with pytest.raises(InputError) as refusal:
        read_state(OTHER_FILES[expected], "file")
    assert expected in str(refusal.value)
    assert "MARKER" not in str(refusal.value)


@pytest.mark.parametrize("outputs", [{"steps": 3, "vpcId": "vpc-01"}, {"deployment": None, "vpcId": "vpc-01"}])
def test_stack_outputs_do_not_pass_for_an_empty_stack(outputs):
    with pytest.raises(InputError):
        read_state(encoded(outputs), "file")
