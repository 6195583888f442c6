from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2023
from .parts import NODE_CONFIG, PARTIAL, SCRIPT, TOML, merged

case = cases_of("userdata-bootstrap")


@case(BLOCK, shape=SHAPES, name=["my-cluster", "shop"])
def wrong_name(s, shape, name):
    """https://github.com/eksctl-io/eksctl/issues/3563"""
    pool = s.nodes(
        shape, user_data=f"#!/bin/bash\n/etc/eks/bootstrap.sh --kubelet-extra-args '--v=2 x' \\\n  {name} 2>&1"
    )
    if shape == "cloudformation":
        s.settings.set(name="workers")
        pool.set(
            templateBody=pool.inputs["templateBody"]
            .replace(s.settings.id, "workers")
            .replace(s.private[0].id, "subnet-0e")
            .replace(s.private[1].id, "subnet-0f")
        )


@case(BLOCK, dialect=["yaml", "toml", "windows"])
def wrong_name_in_another_dialect(s, dialect):
    texts = {
        "yaml": s.node_config.replace(s.cluster["name"], "sample"),
        "toml": TOML.format("sample"),
        "windows": "<powershell>\n& $EKSBootstrapScriptFile -EKSClusterName sample\n</powershell>",
    }
    s.nodes("managed", user_data=texts[dialect])


@case(BLOCK, shape=SHAPES)
def incomplete_node_config(s, shape):
    s.nodes(shape, user_data=s.node_config.replace("    cidr: 172.20.0.0/16\n", ""))


@case(BLOCK)
def script_on_al2023(s):
    """https://github.com/awslabs/amazon-eks-ami/issues/1885"""
    s.nodes(imageId=AL2023)


@case(WARN, own=[True, False])
def script_beside_a_node_config(s, own):
    if own:
        s.nodes(user_data=mime((NODE_CONFIG, s.node_config), (SCRIPT, s.bootstrap)))
    else:
        merged(s, mime((SCRIPT, s.bootstrap)))


@case(
    PASS,
    line=[
        "# /etc/eks/bootstrap.sh x",
        "sed -i s/a/b/ /etc/eks/bootstrap.sh",
        "[ -f /a ] && /etc/eks/bootstrap.sh $N",
        "if [ -f /a ]; then\n/etc/eks/bootstrap.sh $N\nfi",
    ],
)
def not_a_plain_call(s, line):
    merged(s, mime((SCRIPT, f"#!/bin/bash\n{line}")))


@case(
    PASS,
    arguments=[
        '"$NAME"',
        "--b64-cluster-ca $(cat /etc/ca pem) ${NAME}",
        "a --enable-local-outpost true",
        "0a1b2c3d-0000-4000-8000-0123456789ab",
    ],
)
def name_that_cannot_be_judged(s, arguments):
    s.nodes(user_data=f"#!/bin/bash\nsudo /etc/eks/bootstrap.sh {arguments}")


@case(PASS)
def node_of_a_cluster_elsewhere(s):
    tags = [{"key": "kubernetes.io/cluster/elsewhere", "value": "owned", "propagateAtLaunch": True}]
    s.nodes(user_data=f"#!/bin/bash\n/etc/eks/bootstrap.sh elsewhere\necho {s.cluster['name']}").set(tags=tags)


@case(PASS)
def merged_parts_or_nodeadm(s):
    s.nodes(user_data=mime((NODE_CONFIG, s.node_config), (NODE_CONFIG, PARTIAL)))
    s.nodes(
        name="own", user_data=mime((NODE_CONFIG, PARTIAL), (SCRIPT, "#!/bin/bash\nnodeadm init -c file:///etc/a.yaml"))
    )


@case(PASS, option=["--help", "-h"])
def instance_that_only_prints_the_help(s, option):
    script = f"#!/bin/bash\n/etc/eks/bootstrap.sh {option}"
    s.add("ec2.Instance", "builder", ami=AL2023, instanceType="m6i.large", subnetId=s.public[0].id, userData=script)
