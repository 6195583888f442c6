from policies.testing.program import encoded
from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, cases_of

case = cases_of("node-labels")


@case(BLOCK, key=["node-role.kubernetes.io/app", "kubernetes.io/os", "eks.amazonaws.com/team", "a.k8s.io/b"])
def group_label(s, key):
    s.managed(labels={key: "true"})


@case(BLOCK, shape=SHAPES)
def kubelet_flag(s, shape):
    s.nodes(
        shape,
        user_data=s.bootstrap.rstrip() + " --kubelet-extra-args '--node-labels=a=b,node-role.kubernetes.io/worker='",
    )


@case(BLOCK, dialect=["yaml", "toml"])
def other_dialect(s, dialect):
    if dialect == "yaml":
        config = "apiVersion: node.eks.aws/v1alpha1\nspec:\n  kubelet:\n    flags: [--node-labels=kubernetes.io/role=a]"
        s.managed(template={"userData": encoded(mime(("application/node.eks.aws", config)))})
    else:
        toml = '[settings.kubernetes.node-labels]\n"kubernetes.io/role" = "a"'
        s.managed(template={"userData": encoded(toml)}, amiType="BOTTLEROCKET_x86_64")


@case(PASS)
def allowed(s):
    s.managed(
        "managed", labels={"node.kubernetes.io/lifecycle": "a", "acme.io/kubernetes.io": "b", "notkubernetes.io/a": "c"}
    )
    flags = "--node-labels=node.kubernetes.io/lifecycle=normal,eks.amazonaws.com/a=b,kubernetes.io/os=linux"
    taints = "--register-with-taints=node-role.kubernetes.io/a=b:NoSchedule"
    s.nodes(user_data=f"{s.bootstrap.rstrip()} --kubelet-extra-args '{flags} {taints}'")
