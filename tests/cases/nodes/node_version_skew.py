from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2023

case = cases_of("node-version-skew")


@case(BLOCK, version=["1.31.2", "1.3"])
def malformed(s, version):
    s.managed(version=version)


@case(BLOCK)
def ahead_of_the_cluster(s):
    s.managed(version="1.32")


@case(WARN, first=BLOCK, also={"cluster-version": WARN}, policy=[("1.30", None), ("1.31", "STANDARD")])
def ahead_of_a_cluster_that_eks_may_have_upgraded(s, policy):
    s.cluster.set(version=policy[0], upgradePolicy={"supportType": policy[1]})
    s.managed(version="1.32")


@case(WARN, first=PASS)
def ahead_of_a_version_that_only_the_state_has(s):
    s.cluster.set(version=None)
    s.managed(version="1.32")


@case(PASS, first=WARN, version=["1.30", "1.28"])
def behind_by_three_at_most(s, version):
    s.managed(version=version)


@case(WARN)
def behind_by_four(s):
    s.managed(version="1.27")


@case(WARN, first=PASS)
def left_behind_with_no_version(s):
    s.managed().recorded = {"version": "1.27"}


@case(PASS)
def own_image_keeps_its_first_version(s):
    s.nodes("managed").recorded = {"version": "1.25"}


@case(PASS)
def follows_the_cluster(s):
    s.managed(version=s.cluster["version"], releaseVersion="1.31.2-20241121")
    s.managed("elsewhere", clusterName="elsewhere", version="1.40")


@case(BLOCK, version=["1.31", None])
def release_for_another_version(s, version):
    """https://github.com/eksctl-io/eksctl/issues/7976"""
    s.managed(version=version, releaseVersion="1.30.2-20240828")


@case(PASS, first=BLOCK)
def release_of_a_group_that_lags(s):
    s.managed(releaseVersion="1.30.2-20240828").recorded = {"version": "1.30"}


@case(
    PASS,
    pair=[
        ("BOTTLEROCKET_x86_64", "1.26.0-24c0647f"),
        ("BOTTLEROCKET_x86_64", "1.26.0-20240101"),
        ("WINDOWS_CORE_2022_x86_64", "1.30-2024.09.10"),
    ],
)
def release_of_another_family(s, pair):
    s.managed(amiType=pair[0], releaseVersion=pair[1])


def with_image_for(s, version):
    s.nodes(imageId=AL2023.replace("1.31", version), user_data=s.node_config)


@case(WARN, version=["1.32", "1.27"])
def image_out_of_range(s, version):
    with_image_for(s, version)


@case(PASS)
def image_in_range(s):
    with_image_for(s, "1.28")


def kube_proxy(s, version, name="kube-proxy"):
    inputs = {"clusterName": s.cluster["name"], "addonName": name, "resolveConflictsOnCreate": "OVERWRITE"}
    s.add("eks.Addon", name, addonVersion=version, **inputs)


@case(WARN, version=["v1.32.0-eksbuild.2", "v1.27.6-eksbuild.2"])
def kube_proxy_out_of_range(s, version):
    kube_proxy(s, version)


@case(PASS, how=["pinned", "computed", "other"])
def kube_proxy_in_range(s, how):
    old = "v1.20.0-eksbuild.1"
    version = {"pinned": "v1.28.2-eksbuild.2", "computed": computed(old, s.cluster), "other": old}[how]
    kube_proxy(s, version, "vpc-cni" if how == "other" else "kube-proxy")
