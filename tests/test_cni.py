"""Which CNI a cluster runs, and how the VPC CNI is set, however the program says so."""

import json

import pytest

from policies.model import Cluster, Stack, Undecided
from policies.model.eks.cni import PREFIX_DELEGATION, Cni
from policies.sources.state import read_state
from policies.testing import Shop
from policies.testing.runner import export_of

from .cases.parts import release

ON = {PREFIX_DELEGATION: "true"}


def cni_of(shop):
    stack = Stack(read_state(export_of(shop.states(deployed=False)), "file"), "file")
    return Cni.of(stack.all(Cluster)[0])


def addon(s, values):
    return s.add("eks.Addon", "cni", clusterName=s.cluster["name"], addonName="vpc-cni", configurationValues=values)


def patch(s, value="true", name="aws-node"):
    containers = [{"name": name, "env": [{"name": PREFIX_DELEGATION, "value": value}]}]
    spec = {"template": {"spec": {"containers": containers}}}
    return s.add("kubernetes:apps/v1:DaemonSetPatch", "patch", metadata={"name": name}, spec=spec)


@pytest.mark.parametrize(
    ("build", "is_on"),
    [
        (lambda s: None, False),
        (lambda s: addon(s, json.dumps({"env": ON}, indent="\t")), True),
        (lambda s: addon(s, f"env:\n  {PREFIX_DELEGATION}: 'true'"), True),
        (lambda s: release(s, "aws-vpc-cni", env={PREFIX_DELEGATION: True}), True),
        (lambda s: s.add("eks:index:VpcCni", "cni", enablePrefixDelegation=True), True),
        (patch, True),
        (lambda s: patch(s, name="aws-node-termination-handler"), False),
        (lambda s: (addon(s, json.dumps({"env": ON})), patch(s, "false")), False),
    ],
)
def test_prefix_delegation(build, is_on):
    build(shop := Shop())
    cni = cni_of(shop)
    assert (cni.has_prefix_delegation, cni.has_custom_networking, cni.has_warm_ip_target) == (is_on, False, False)


@pytest.mark.parametrize(
    "build",
    [
        lambda s: addon(s, s.vpc.id),
        lambda s: release(s, "aws-vpc-cni").set(valueYamlFiles=["values.yaml"]),
        lambda s: s.add("command:local:Command", "set", create=f"kubectl set env ds aws-node {PREFIX_DELEGATION}=true"),
    ],
)
def test_settings_that_cannot_be_read(build):
    build(shop := Shop())
    with pytest.raises(Undecided):
        _ = cni_of(shop).has_prefix_delegation


@pytest.mark.parametrize(
    ("chart", "values", "is_vpc_cni"),
    [
        ("cilium", {}, False),
        ("cilium", {"cni": {"chainingMode": "aws-cni"}}, True),
        ("tigera-operator", {"installation": {"cni": {"type": "Calico"}}}, False),
        ("tigera-operator", {"installation": {"cni": {"type": "AmazonVPC"}}}, True),
        ("weave-gitops", {}, True),
    ],
)
def test_another_cni(chart, values, is_vpc_cni):
    release(shop := Shop(), chart, **values)
    assert cni_of(shop).is_vpc_cni == is_vpc_cni
