from policies.testing.program import Lookup
from policies.testing.shop import SELF_MANAGED

from ..case import PASS, WARN, cases_of
from ..parts import fargate
from .identity_parts import access_policy, auto_mode, auto_node_class, karpenter_class, node_role

case = cases_of("node-authorization")


def aws_auth(s, arn, groups="[system:bootstrappers, system:nodes]", mode="CONFIG_MAP"):
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": mode, "bootstrapClusterCreatorAdminPermissions": True})
    metadata = {"name": "aws-auth", "namespace": "kube-system"}
    s.add(
        "kubernetes:core/v1:ConfigMap",
        "aws-auth",
        metadata=metadata,
        data={"mapRoles": f"- rolearn: {arn}\n  groups: {groups}"},
    )


@case(WARN, shape=SELF_MANAGED)
def api_mode_ignores_the_map(s, shape):
    aws_auth(s, s.role["arn"], mode="API")
    s.nodes(shape)


@case(WARN, has_pool=[True, False])
def standard_entry(s, has_pool):
    """https://github.com/aws/karpenter-provider-aws/issues/7558"""
    s.entry.set(type=None, kubernetesGroups=["nodes"])
    if has_pool:
        s.nodes()


@case(WARN, first=PASS, fault=["path", "profile", "groups"])
def wrong_row(s, fault):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2124"""
    s.role.set(path="/platform/eks/" if fault == "path" else None)
    aws_auth(s, (s.profile if fault == "profile" else s.role)["arn"], *["[system:nodes]"] * (fault == "groups"))
    s.nodes()


@case(WARN)
def only_another_role(s):
    """https://github.com/pulumi/pulumi-eks/issues/293"""
    aws_auth(s, s.add("iam.Role", "admin")["arn"])
    s.nodes()


@case(PASS, how=["row", "elsewhere", "shared", "spelt"])
def admitted(s, how):
    s.nodes()
    if how == "row":
        aws_auth(s, s.role["arn"])
    elif how == "spelt":
        s.entry.set(principalArn=f"arn:aws:iam::111122223333:role/{s.role['name']}")
    else:
        s.remove(s.entry)
        s.managed("managed") if how == "shared" else s.cluster.set(accessConfig=None)


@case(PASS)
def eks_makes_the_entries(s):
    """https://github.com/aws/containers-roadmap/issues/185"""
    s.remove(s.entry)
    s.managed()
    fargate(s, s.private)


@case(WARN, mode=["API", "CONFIG_MAP"])
def unknown_role_and_none_admitted(s, mode):
    aws_auth(s, "arn:aws:iam::111122223333:role/admin", "[system:masters]", mode)
    s.nodes(iamInstanceProfile={"arn": Lookup(s.profile["arn"])})


@case(WARN, role=["declared", "literal"])
def karpenter_role_not_admitted(s, role):
    """https://github.com/aws/karpenter-provider-aws/issues/3218"""
    s.remove(s.entry)
    karpenter_class(s, role=s.role["name"] if role == "declared" else "KarpenterNodeRole-shop")


@case(PASS, how=["entry", "group", "literal"])
def karpenter_role_admitted(s, how):
    karpenter_class(s, role="KarpenterNodeRole-shop" if how == "literal" else s.role["name"])
    if how == "literal":
        s.entry.set(principalArn="arn:aws:iam::111122223333:role/KarpenterNodeRole-shop")
    elif how == "group":
        s.remove(s.entry)
        s.managed()


def own_auto_mode_role(s, entry_type, has_policy):
    auto_mode(s)
    auto_node_class(s, role=(role := node_role(s, "custom"))["name"])
    if entry_type:
        inputs = s.entry.inputs | {"principalArn": role["arn"], "type": entry_type}
        entry = s.add("eks.AccessEntry", "custom", **inputs)
        if has_policy:
            access_policy(s, entry, "AmazonEKSAutoNodePolicy")


@case(WARN, entry_type=[None, "EC2_LINUX", "STANDARD", "EC2"])
def auto_mode_role_not_admitted(s, entry_type):
    own_auto_mode_role(s, entry_type, has_policy=False)


@case(PASS, role=["own", "builtin"])
def auto_mode_role_admitted(s, role):
    own_auto_mode_role(s, "EC2", has_policy=True) if role == "own" else auto_node_class(s, role=auto_mode(s)["name"])
