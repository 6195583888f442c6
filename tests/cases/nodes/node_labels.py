from policies.testing.program import Secret, encoded
from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, cases_of

case = cases_of("node-labels")


@case(BLOCK, key=["node-role.kubernetes.io/app", "kubernetes.io/os", "eks.amazonaws.com/team", "a.k8s.io/b"])
def group_label(s, key):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3346"""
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
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/831"""
    s.managed(
        "managed", labels={"node.kubernetes.io/lifecycle": "a", "acme.io/kubernetes.io": "b", "notkubernetes.io/a": "c"}
    )
    flags = "--node-labels=node.kubernetes.io/lifecycle=normal,eks.amazonaws.com/a=b,kubernetes.io/os=linux"
    taints = "--register-with-taints=node-role.kubernetes.io/a=b:NoSchedule"
    s.nodes(user_data=f"{s.bootstrap.rstrip()} --kubelet-extra-args '{flags} {taints}'")


def with_kubelet_arguments(s, arguments):
    s.nodes(user_data=f"{s.bootstrap.rstrip()} --kubelet-extra-args {arguments}")


@case(BLOCK * 2)
def two_labels(s):
    s.managed(labels={"node-role.kubernetes.io/a": "", "node-role.kubernetes.io/b": ""})


@case(BLOCK, label=[("team", "web shop"), ("team", "a" * 64), ("a/b/c", "d"), ("team", Secret("p@ssword"))])
def malformed_group_label(s, label):
    s.managed(labels=dict([label]))


@case(BLOCK)
def taint_given_as_a_label(s):
    """https://github.com/kubernetes-retired/kube-aws/issues/661"""
    with_kubelet_arguments(s, "--node-labels=role=master:NoSchedule")


@case(BLOCK, taint=["controllers=:true:NoSchedule", "gpu=true:NO_SCHEDULE", "gpu=true"])
def malformed_taint(s, taint):
    """https://github.com/eksctl-io/eksctl/issues/3654"""
    with_kubelet_arguments(s, f"'--register-with-taints=a:NoExecute,{taint}'")


@case(
    PASS,
    arguments=[
        "'--register-with-taints=a:NoExecute,b=:PreferNoSchedule,acme.io/c=d:NoSchedule --node-labels=a=,b=C_1.x'",
        '"--register-with-taints=$TAINTS --node-labels=zone=$(cut -d, -f1 /etc/zone),id=`hostname`"',
        """'--register-with-taints=a="b":NoSchedule --node-labels="a=b"'""",
        "'--register-with-taints= --node-labels= --max-pods=50'",
    ],
)
def well_formed_or_filled_in_at_boot(s, arguments):
    with_kubelet_arguments(s, arguments)
