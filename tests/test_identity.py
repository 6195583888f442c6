"""Roles, access entries and add-ons: changes to a deployed stack, secrets, and the table of AWS policies."""

import json
import random
import sys
from fnmatch import fnmatchcase

import pytest

from policies.model.identity.managed_policies import TABLE, Action, ManagedPolicy
from policies.testing import Shop
from policies.testing.program import Secret
from policies.testing.runner import blocking, check, deployed, first_preview, preview_change, update, verdicts
from tools.refresh_managed_policies import table

from .cases import CASES
from .cases.nodes.identity_parts import addon, irsa_role, node_role, trust
from .test_components import with_cluster

RULES = ("cluster-iam", "addon-identity", "addon-settings", "cluster-access-entries", "node-iam", "node-authorization")
AS_IMPORTED = {"userName": "system:node:{{EC2PrivateDNSName}}", "kubernetesGroups": ["system:nodes"]}


def shop_with(build):
    build(shop := Shop())
    return shop


@pytest.mark.parametrize(
    ("change", "blocks"),
    [({}, False), ({"tags": {"team": "shop"}}, False), ({"kubernetesGroups": ["system:nodes", "more"]}, True)],
)
def test_an_imported_node_entry_blocks_only_when_its_identity_changes(change, blocks):
    before, after = (shop_with(lambda s: s.entry.set(**AS_IMPORTED)) for _ in range(2))
    after.entry.set(**change)
    assert blocking(preview_change(before, after)) == ["cluster-access-entries"] * blocks


def test_auto_mode_can_be_turned_on_in_a_cluster_that_has_the_default_addons():
    after = shop_with(lambda s: s.cluster.set(computeConfig={"enabled": True}))
    assert preview_change(Shop(), after) == []
    assert blocking(update(after.states(deployed=True), before=Shop().states(deployed=True)).diagnostics) == []


def test_a_new_entry_for_the_role_of_a_running_group_warns():
    before, after = shop_with(Shop.managed), shop_with(Shop.managed)
    before.remove(before.entry)
    assert verdicts(preview_change(before, after)) == [("cluster-access-entries", "advisory")]


def test_a_new_default_addon_on_a_running_cluster_warns():
    after = shop_with(Shop.managed)
    addon(after, "coredns", resolveConflictsOnCreate=None)
    assert verdicts(preview_change(shop_with(Shop.managed), after)) == [("addon-settings", "advisory")]


@pytest.mark.parametrize(
    "case", [it for it in CASES if it.rule in RULES and not (it.first or it.deployed)], ids=lambda case: case.name
)
def test_a_sound_stack_gets_no_finding_while_it_is_deployed(case):
    found = update(case.program().states(deployed=True)).diagnostics
    assert [it.message for it in found if it.rule in RULES] == []


@pytest.mark.parametrize(
    "build",
    [
        lambda s: addon(s, "vpc-cni", Secret('{"env": {"hunter2": 1}}')),
        lambda s: addon(s, "vpc-cni", addonVersion=Secret("hunter2")),
        lambda s: s.entry.set(type=None, principalArn="arn:aws:iam::1:user/a", userName=Secret("aws:hunter2")),
        lambda s: s.entry.set(
            type=None, principalArn="arn:aws:iam::1:user/a", kubernetesGroups=Secret(["system:hunter2"])
        ),
        lambda s: s.role.set(managedPolicyArns=[Secret("arn:aws:iam::aws:policy/hunter2/AmazonEKShunter2")]),
        lambda s: s.role.set(managedPolicyArns=[Secret("arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicy")]),
    ],
)
def test_secrets_are_judged_and_not_printed(build):
    [found] = first_preview(shop_with(build))
    assert "hunter2" not in found.message
    assert "AmazonEBS" not in found.message


def test_a_service_account_is_refused_exactly_when_no_pattern_matches_it():
    generator, subject = random.Random(1), "kube-system:ebs-csi-controller-sa"
    outcomes = set()
    for _ in range(40):
        start = generator.randrange(len(subject))
        pattern = subject[:start] + generator.choice(["*", "?", "x", ""]) + subject[start + generator.randrange(3) :]
        shop = Shop()
        addon(shop, "aws-ebs-csi-driver", serviceAccountRoleArn=irsa_role(shop, pattern, "StringLike")["arn"])
        outcomes.add(matches := fnmatchcase(subject, pattern))
        assert verdicts(first_preview(shop)) == [("addon-identity", "advisory")] * (not matches)
    assert outcomes == {True, False}


def test_more_statements_never_take_trust_away():
    generator = random.Random(2)
    services = ("ec2.amazonaws.com", "eks.amazonaws.com", "pods.eks.amazonaws.com", "eks-fargate-pods.amazonaws.com")
    for _ in range(20):
        chosen = generator.sample(services, generator.randint(1, 3))
        statements = [json.loads(trust({"Service": service}))["Statement"][0] for service in chosen]
        shop = Shop()
        shop.cluster.set(
            roleArn=shop.add("iam.Role", "own", assumeRolePolicy=json.dumps({"Statement": statements}))["arn"]
        )
        assert blocking(first_preview(shop)) == ["cluster-iam"] * ("eks.amazonaws.com" not in chosen)


@pytest.mark.parametrize("run", [first_preview, deployed])
def test_a_managed_group_in_the_auto_mode_of_pulumi_eks_is_told_the_arguments(run):
    program, _, cluster = with_cluster(auto_mode=True, bootstrapSelfManagedAddons=False)
    program.managed_group(cluster, program.node_role())
    [found] = run(program)
    assert found.rule == "addon-settings"
    assert "set useDefaultVpcCni to false, kubeProxyAddonOptions.enabled to true" in found.message


def test_work_grows_in_line_with_roles_node_classes_and_services():
    def calls(count):
        shop, events = Shop(), []
        for n in range(count):
            spec = {"role": node_role(shop, f"class-{n}")["name"]}
            shop.add("kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", f"class-{n}", spec=spec)
            shop.managed(f"group-{n}", nodeRoleArn=node_role(shop, f"group-{n}")["arn"])
            shop.add("kubernetes:core/v1:Service", f"aws-load-balancer-controller-{n}", spec={"type": "LoadBalancer"})
        states = shop.states(deployed=True)
        sys.setprofile(lambda frame, event, argument: events.append(event))
        check(states)
        sys.setprofile(None)
        return events.count("call")

    assert calls(80) < 4.4 * calls(20)


def test_the_table_keeps_what_the_rules_ask_about():
    def policy(path, **statement):
        return {"Path": path, "Document": {"Statement": {"Effect": "Allow"} | statement}}

    policies = {
        "AmazonEKSNew": policy("/service-role/", Action="s3:*"),
        "Registry": policy("/", Action=["ecr:Batch*"]),
        "AllButEc2": policy("/", NotAction=["ec2:*", "eks*"]),
        "Denial": policy("/", Effect="Deny", Action="*"),
        "Linked": policy("/aws-service-role/", Action="*"),
    }
    rows = [line for line in table(policies).splitlines() if not line.startswith("#")]
    assert rows == ["AllButEc2 / ecr:BatchGetImage", "AmazonEKSNew /service-role/", "Registry / ecr:BatchGetImage"]


def test_every_action_has_a_policy_in_the_table():
    assert set(Action) <= set(TABLE.read_text(encoding="utf-8").split())
    cni = ManagedPolicy.from_arn("arn:aws-cn:iam::aws:policy/AmazonEKS_CNI_Policy")
    assert (cni.allows(Action.ASSIGN_IPV4), cni.allows(Action.ASSIGN_IPV6)) == (True, False)
