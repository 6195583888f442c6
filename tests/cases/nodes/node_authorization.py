from policies.testing.shop import SELF_MANAGED

from ..case import PASS, WARN, cases_of
from ..parts import fargate

case = cases_of("node-authorization")


def aws_auth(s, arn, groups="[system:bootstrappers, system:nodes]", mode="CONFIG_MAP"):
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": mode})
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
    s.entry.set(type=None, kubernetesGroups=["nodes"])
    if has_pool:
        s.nodes()


@case(WARN, first=PASS, fault=["path", "profile", "groups"])
def wrong_row(s, fault):
    s.role.set(path="/platform/eks/" if fault == "path" else None)
    aws_auth(s, (s.profile if fault == "profile" else s.role)["arn"], *["[system:nodes]"] * (fault == "groups"))
    s.nodes()


@case(WARN)
def only_another_role(s):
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
    s.remove(s.entry)
    s.managed()
    fargate(s, s.private)
