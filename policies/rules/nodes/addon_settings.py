"""An add-on is declared twice or has settings that cannot work, or the cluster lacks one that it needs.

Why: EKS refuses a second add-on of one name, and `configurationValues` that it cannot read. On an IPv6 cluster the VPC
CNI exits unless it has prefix delegation and no custom networking. Those block. These warn: a new `vpc-cni`,
`kube-proxy` or `coredns` add-on that does not overwrite the copy that EKS installed; nodes in a cluster that starts
without those three and never gets them, as an Auto Mode cluster with a node group does; and a `coredns` add-on with
nowhere to run.

Example:
    aws.eks.Addon("cni", cluster_name=cluster.name, addon_name="vpc-cni",
        configuration_values=json.dumps({"env": {"ENABLE_PREFIX_DELEGATION": True}}))

Use instead:
    aws.eks.Addon("cni", cluster_name=cluster.name, addon_name="vpc-cni", resolve_conflicts_on_create="OVERWRITE",
        configuration_values=json.dumps({"env": {"ENABLE_PREFIX_DELEGATION": "true"}}))

Fix: Declare each add-on once. pulumi-eks declares `vpc-cni`, `kube-proxy` and `coredns` itself, so set those through
its `vpcCniOptions`, `kubeProxyAddonOptions` and `corednsAddonOptions`. Write every `env` value as a string.

Unconfirmed: That EKS refuses an `addonVersion` without `-eksbuild.<n>`, so that only warns. Only EKS knows which names
and versions exist, so any other passes.

Errors:
    Addon already exists
    ConfigurationValue provided in request is not supported
    ConfigurationConflict: Conflicts found when trying to apply
    NetworkPluginNotReady: cni plugin not initialized
    NodeCreationFailure: Unhealthy nodes in the kubernetes cluster
    InsufficientNumberOfReplicas
    timeout while waiting for state to become 'ACTIVE' (last state: 'DEGRADED')

References:
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateAddon.html
    https://docs.aws.amazon.com/eks/latest/userguide/fargate-getting-started.html
    https://github.com/aws/amazon-vpc-cni-k8s/issues/3059
    https://github.com/aws/containers-roadmap/issues/1389
    https://github.com/nebari-dev/nebari/issues/2537
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3256
    https://github.com/wandb/terraform-aws-wandb/issues/230
"""

import re
from functools import partial

from ...model import Addon, Cluster, NodePool, Workloads, either, listed, or_else, passing
from ...model.components import Component
from ...model.core.novelty import is_new, is_sent
from ...model.eks.addon import DEFAULT_ADDONS
from ...model.eks.cni import CUSTOM_NETWORKING, PREFIX_DELEGATION, Cni
from ...model.eks.hosts import FargatePods, Hosts, taints_against_coredns
from ...model.eks.kubernetes import Workload
from ..fault import Edit, Fault, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("addon-settings", Level.MANDATORY, __doc__)

_SWITCHES = {
    "vpc-cni": ("useDefaultVpcCni", False),
    "kube-proxy": ("kubeProxyAddonOptions.enabled", True),
    "coredns": ("corednsAddonOptions.enabled", True),
}
"""The arguments that make pulumi-eks's Cluster install each add-on. Under Auto Mode it leaves out the first two."""
_WITHOUT = {
    "vpc-cni": "The nodes never become ready, and a managed group fails with NodeCreationFailure.",
    "kube-proxy": "Pods on those nodes cannot reach any Service.",
    "coredns": "Pods on those nodes cannot resolve names.",
}


@rule.check(Addon)
def duplicate_addon(addon: Addon) -> Faults:
    # Beside an add-on that pulumi-eks makes, the program's own is the one to report.
    rivals = sorted(addon.rivals, key=lambda it: (it.is_own, Component.that_made(it) is None))
    if (first := rivals[0]) is not addon:
        yield violation(
            addon,
            f"{addon} and {first} both install {addon.name} in {addon.cluster.one()}.",
            effect='EKS refuses the second with "Addon already exists".',
            fix="keep one of them",
            path="addonName",
            edits=[Edit(addon), Edit(first)],
        )


@rule.check(Addon, local=True)
def malformed_configuration(addon: Addon) -> Faults:
    if addon.has_malformed_configuration:
        yield violation(
            addon,
            f"The configurationValues of {addon} are not an object in JSON or YAML.",
            effect="EKS refuses the add-on.",
            fix="build the string with json.dumps or JSON.stringify",
            path="configurationValues",
        )


@rule.check(Addon, local=True)
def variable_is_not_text(addon: Addon) -> Faults:
    if addon.is_named("vpc-cni") and (names := addon.variables_that_are_not_text):
        yield violation(
            addon,
            f"The configurationValues of {addon} give {listed(names)} a value that is not a string.",
            effect="The add-on's schema takes only strings in env, so EKS refuses it.",
            fix='put each value in quotes, as in "true" or "5"',
            path="configurationValues",
        )


def _fits_ipv6(cluster: Cluster, name: str, needed: bool) -> Faults:
    cni = Cni.of(cluster)
    variable = cni.variable(name)
    if variable and variable.is_on != needed and cluster.is_ipv6:
        yield violation(
            variable.holder,
            f"{variable.holder} turns {name} {'off' if needed else 'on'}, and {cluster} uses IPv6.",
            effect="The VPC CNI exits as it starts, and the nodes never become ready.",
            fix=f'set it to "{str(needed).lower()}", or leave it out',
            # Beside another CNI, the VPC CNI may be kept off every node.
            certain=cni.is_vpc_cni,
            path=variable.path,
            kind="unsupported-under-ipv6",
            detail=name,
        )


def _own_cni_fits_ipv6(part: Addon | Workload, name: str, needed: bool) -> Faults:
    if part.is_named("vpc-cni") if isinstance(part, Addon) else "aws-" in part.product_names:
        yield from (fault for fault in _fits_ipv6(part.cluster.one(), name, needed) if fault.at is part)


for _part in (Addon, Workload):
    rule.check(_part)(partial(_own_cni_fits_ipv6, name=PREFIX_DELEGATION, needed=True))
    rule.check(_part)(partial(_own_cni_fits_ipv6, name=CUSTOM_NETWORKING, needed=False))


@rule.check(Addon)
def conflict_on_create(addon: Addon) -> Faults:
    if not is_new(addon) or addon.name not in DEFAULT_ADDONS or addon.overwrites_on_create:
        return
    if (cluster := addon.cluster.one()).installs_default_addons and len(addon.rivals) == 1:
        yield warning(
            addon,
            f"{addon} takes over the {addon.name} that EKS installs in {cluster}, and does not overwrite it.",
            effect="Where the two differ, it fails with ConfigurationConflict.",
            fix="set resolveConflictsOnCreate to OVERWRITE",
            path="resolveConflictsOnCreate",
            edits=[Edit(addon, "resolveConflictsOnCreate", "OVERWRITE")],
        )


@rule.check(Addon)
def version_without_build(addon: Addon) -> Faults:
    if addon.version and not re.search(r"-eksbuild\.\d+$", addon.version) and is_sent(addon, "addonVersion"):
        yield warning(
            addon,
            f"{addon} has the addonVersion {addon.version}, which does not end in -eksbuild.<n>.",
            effect="EKS's versions all do, so it is likely to refuse this one.",
            fix="take the version from aws.eks.getAddonVersion, or leave it out",
            path="addonVersion",
        )


def _is_installed(cluster: Cluster, name: str) -> bool:
    workloads, cni = Workloads.of(cluster.stack), Cni.of(cluster)
    # Another CNI can stand in for kube-proxy too. Argo CD and Flux install things, but need a CNI themselves.
    products = ("aws-k8s-cni",) if name == "vpc-cni" else (name, "argo-cd", "argocd", "flux")
    return either(
        lambda: cluster.addons.any(lambda addon: addon.name == name),
        lambda: name != "coredns" and not cni.is_vpc_cni,
        lambda: name == "vpc-cni" and cni.workloads,
        lambda: workloads.may_install(cluster, *products),
    )


def _not_installed(cluster: Cluster) -> list[str]:
    return list(passing(DEFAULT_ADDONS, lambda name: not _is_installed(cluster, name)))


def _missing(cluster: Cluster, names: list[str]) -> Fault:
    is_auto_mode = or_else(lambda: cluster.is_auto_mode, False)
    why = "Auto Mode serves only its own nodes" if is_auto_mode else "bootstrapSelfManagedAddons is false"
    fix, edits = f"add an eks.Addon for {listed(names)}", []
    if component := Component.that_made(cluster):
        edits = [Edit(component, *_SWITCHES[name]) for name in names]
        fix = "set " + listed(f"{edit.path} to {str(edit.value).lower()}" for edit in edits)
    return warning(
        cluster,
        f"{cluster} has a node group, and nothing in view installs {listed(names)}: {why}.",
        effect=_WITHOUT[names[0]],
        fix=fix,
        path="bootstrapSelfManagedAddons",
        kind="missing-addon",
        detail=names[0],
        edits=edits,
    )


@rule.check(NodePool)
def default_addons(pool: NodePool) -> Faults:
    cluster = pool.cluster.one()
    if not cluster.installs_default_addons and (names := cluster.stack.remembered(_not_installed, cluster)):
        # Without a CNI nothing runs at all, so one finding names everything.
        groups = [names] if "vpc-cni" in names else [[name] for name in names]
        yield from (_missing(cluster, group) for group in groups)


def _no_room_for_coredns(addon: Addon, cluster: Cluster) -> tuple[str, str, list[Edit]] | None:
    """Why, the fix, and where to make it."""
    hosts, profiles = Hosts.of(cluster), FargatePods.of(cluster)
    if hosts.grow_on_demand or profiles.any(lambda profile: profile.takes("kube-system")):
        return None
    hosts.require_all_in_view()
    if pools := hosts.linux_pools:
        # Once the add-on exists, a size of 0 is a cluster that was scaled down on purpose.
        running = [pool for pool in pools if not is_new(addon) or pool.exists or pool.desired_size != 0]
        if not running:
            edits = [Edit(it, "scalingConfig.desiredSize" if it.is_managed else "desiredCapacity") for it in pools]
            return "every node group has a desired size of 0", "start at least one node", edits
        if all(map(taints_against_coredns, running)) and addon.setting("tolerations") is None:
            fix = "add tolerations to its configurationValues, or leave one group untainted"
            edits = [Edit(addon, "configurationValues"), *(Edit(pool, "taints") for pool in running)]
            return "every node group has a taint that it does not tolerate", fix, edits
        return None
    if cluster.pools:
        return "the cluster has only Windows nodes", "add a Linux node group, or a Fargate profile for kube-system", []
    if profiles:
        edits = [Edit(profile, "selectors") for profile in profiles]
        return "no Fargate profile selects kube-system", "add a selector for the namespace kube-system", edits
    # The nodes of a cluster that exists may be in another stack.
    return (
        ("the cluster has no nodes", "add a node group, or create the add-on with one", []) if is_new(cluster) else None
    )


@rule.check(Addon)
def nowhere_to_run(addon: Addon) -> Faults:
    if addon.is_named("coredns") and (found := _no_room_for_coredns(addon, addon.cluster.one())):
        why, fix, edits = found
        yield warning(
            addon,
            f"{addon} has nowhere to run CoreDNS: {why}.",
            effect="It stays DEGRADED, and creating it times out after 20 minutes.",
            fix=fix,
            edits=edits,
        )
