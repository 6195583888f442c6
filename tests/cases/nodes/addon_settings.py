from policies.testing.program import Secret

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import dual_stack, fargate, release
from .identity_parts import addon, auto_mode

case = cases_of("addon-settings")

PREFIXES, CUSTOM = "ENABLE_PREFIX_DELEGATION", "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"
DEDICATED = [{"key": "dedicated", "value": "batch", "effect": "NO_SCHEDULE"}]


def from_pulumi_eks(s):
    component = s.add("eks:index:Cluster", "shop")
    s.cluster.under(component).logical_name = "shop-eksCluster"
    return component


def ipv6(s):
    dual_stack(s)
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"})


@case(BLOCK, other=["own", "component"])
def declared_twice(s, other):
    """https://github.com/wandb/terraform-aws-wandb/issues/230"""
    twin = s.add("eks.Addon", "shop-kube-proxy", **addon(s, "kube-proxy").inputs)
    if other == "component":
        twin.under(from_pulumi_eks(s))


@case(PASS)
def same_name_in_two_clusters(s):
    green = s.add("eks.Cluster", "green", **s.cluster.inputs)
    s.add("eks.Addon", "green", **addon(s, "kube-proxy").inputs | {"clusterName": green["name"]})


@case(BLOCK, values=['{"env": {"A": "1"}', "[object Object]", "replicaCount=3", Secret("{")])
def unreadable_values(s, values):
    addon(s, "vpc-cni", values)


@case(BLOCK, values=[{"env": {PREFIXES: True}}, "init:\n  env:\n    ENABLE_V6_EGRESS: false", {"env": {"MTU": 9001}}])
def variable_is_not_text(s, values):
    addon(s, "vpc-cni", values)


@case(PASS, values=['{\n\t"env": {"MTU": "9001"}\n}', "env:\n  MTU: '9001'", "{}", "# nothing", "", "enabled: true"])
def readable_values(s, values):
    addon(s, "vpc-cni", values)
    addon(s, "another", {"env": {"COUNT": 1}})


@case(BLOCK, env=[{PREFIXES: "false"}, {CUSTOM: "true"}], holder=["addon", "chart"])
def unsupported_under_ipv6(s, env, holder):
    ipv6(s)
    addon(s, "vpc-cni", {"env": env}) if holder == "addon" else release(s, "aws-vpc-cni", env=env)


@case(PASS, family=["ipv4", "ipv6"])
def supported_settings(s, family):
    if family == "ipv6":
        ipv6(s)
    addon(s, "vpc-cni", {"env": {PREFIXES: str(family == "ipv6").lower(), CUSTOM: str(family == "ipv4").lower()}})


@case(PASS, first=WARN, resolution=[None, "NONE"])
def does_not_overwrite(s, resolution):
    """https://github.com/nebari-dev/nebari/issues/2537"""
    s.managed()
    addon(s, "coredns", resolveConflictsOnCreate=resolution)


@case(PASS)
def nothing_to_overwrite(s):
    s.cluster.set(bootstrapSelfManagedAddons=False)
    s.managed()
    for name in ("vpc-cni", "kube-proxy", "coredns", "metrics-server"):
        addon(s, name, resolveConflictsOnCreate=None)


@case(PASS, first=WARN)
def version_without_a_build(s):
    addon(s, "vpc-cni", addonVersion="v1.19.2")
    addon(s, "from-the-future", addonVersion="v9.0.0-eksbuild.12")


@case(WARN, mode=["plain", "auto", "component"])
def no_cni(s, mode):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3256"""
    s.cluster.set(bootstrapSelfManagedAddons=False) if mode == "plain" else auto_mode(s)
    if mode == "component":
        from_pulumi_eks(s)
        addon(s, "coredns")
    s.managed(), s.managed("second")


@case(WARN, present=["coredns", "kube-proxy"])
def one_default_is_missing(s, present):
    s.cluster.set(bootstrapSelfManagedAddons=False)
    s.managed()
    addon(s, "vpc-cni"), addon(s, present)


@case(PASS, why=["auto", "cilium", "manifest", "command"])
def defaults_not_needed(s, why):
    if why == "auto":
        auto_mode(s)
        return
    s.cluster.set(bootstrapSelfManagedAddons=False)
    s.managed()
    addon(s, "coredns")
    {
        "cilium": lambda: release(s, "cilium"),
        "manifest": lambda: s.add("kubernetes:yaml/v2:ConfigGroup", "network"),
        "command": lambda: s.add("command:local:Command", "cni", create="cilium install"),
    }[why]()


@case(PASS, first=WARN, nodes=["none", "empty"])
def coredns_before_any_node(s, nodes):
    addon(s, "coredns")
    if nodes == "empty":
        s.managed(scalingConfig={"desiredSize": 0, "minSize": 0, "maxSize": 3})


@case(WARN, nodes=["tainted", "windows", "fargate"])
def coredns_has_nowhere_to_run(s, nodes):
    """https://github.com/aws/containers-roadmap/issues/1389"""
    addon(s, "coredns")
    if nodes == "fargate":
        fargate(s, s.private).set(selectors=[{"namespace": "default"}])
    else:
        s.managed(**{"taints": DEDICATED} if nodes == "tainted" else {"amiType": "WINDOWS_CORE_2022_x86_64"})


@case(PASS, why=["critical", "preferred", "tolerated", "second", "wildcard", "auto", "karpenter", "self"])
def coredns_has_room(s, why):
    addon(s, "coredns", {"tolerations": [{"operator": "Exists"}]} if why == "tolerated" else None)
    changed = {"critical": {"key": "CriticalAddonsOnly"}, "preferred": {"effect": "PREFER_NO_SCHEDULE"}}
    if why != "auto":
        s.managed("batch", taints=[DEDICATED[0] | changed.get(why, {})])
    {
        "second": s.managed,
        "self": s.nodes,
        "wildcard": lambda: fargate(s, s.private).set(selectors=[{"namespace": "*"}]),
        "auto": lambda: auto_mode(s),
        "karpenter": lambda: release(s, "oci://public.ecr.aws/karpenter/karpenter"),
    }.get(why, lambda: None)()
