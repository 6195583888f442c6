import base64
import gzip
import json
import textwrap

import yaml

from tools.program import Apply, encoded
from tools.shop import SHAPES, mime

from .case import BLOCK, PASS, WARN, cases_of
from .parts import AL2, AL2023, component

SCRIPT, NODE_CONFIG = "text/x-shellscript", "application/node.eks.aws"
TUNING = "#!/bin/bash\necho tuned\n"
PARTIAL = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags: [--max-pods=50]\n"
TOML = '[settings.kubernetes]\ncluster-name = "{}"\napi-server = "https://api.example"\ncluster-certificate = "Y2E="\n'


def gzipped(text):
    return Apply(lambda value: base64.b64encode(gzip.compress(value.encode(), mtime=0)).decode(), (text,))


def merged(s, text, ami_type=None):
    """A managed group with no image of its own."""
    return s.managed(template={"userData": encoded(text) if isinstance(text, str) else text}, amiType=ami_type)


case = cases_of("userdata-encoding")


@case(BLOCK, shape=["managed", "template"])
def plain_text_in_a_template(s, shape):
    s.nodes(shape, userData=s.bootstrap)


@case(BLOCK, shape=["configuration", "instance"])
def plain_text_as_base64(s, shape):
    s.nodes(shape, userData=None, userDataBase64=s.bootstrap)


@case(BLOCK, shape=SHAPES)
def too_large(s, shape):
    s.nodes(shape, user_data=s.bootstrap + "#" * 16384)


@case(BLOCK)
def too_large_as_given(s):
    s.nodes("configuration", userData=encoded(s.bootstrap + "#" * 13000))


@case(BLOCK)
def both_properties(s):
    s.nodes("instance", userDataBase64=encoded(s.bootstrap))


@case(WARN)
def twice(s):
    s.nodes(userData=Apply(lambda once: base64.b64encode(once.encode()).decode(), (encoded(s.bootstrap),)))


@case(WARN)
def unpadded(s):
    s.add("ec2.LaunchTemplate", "web", userData=base64.b64encode(b"#!/bin/sh\n").decode().rstrip("="))


@case(PASS)
def at_the_limit_gzipped_or_wrapped(s):
    s.add("ec2.LaunchTemplate", "full", userData=base64.encodebytes(b"#" * 16384).decode())
    s.nodes(userData=gzipped(s.bootstrap + "#" * 100_000))
    s.nodes("instance", "single", userData=encoded(s.bootstrap))


case = cases_of("userdata-format")


@case(
    BLOCK,
    text=[TUNING, "echo tuned", "#cloud-config\npackages: [htop]", gzipped(mime((SCRIPT, TUNING)))],
    ami=[None, "AL2_x86_64"],
)
def not_mime(s, text, ami):
    merged(s, text, ami)


@case(BLOCK)
def not_mime_in_a_cluster_elsewhere(s):
    merged(s, TUNING).set(clusterName="elsewhere")


@case(WARN)
def bare_node_config(s):
    merged(s, PARTIAL)


@case(BLOCK, ami=["BOTTLEROCKET_x86_64", "WINDOWS_CORE_2022_x86_64"])
def mime_on_another_family(s, ami):
    merged(s, mime((SCRIPT, TUNING)), ami)


@case(BLOCK, text=["[settings.kubernetes]\nmax-pods = \n", '[settings.kubernetes]\ncluster-name = "{}"\n'])
def broken_toml(s, text):
    s.nodes(user_data=text.format(s.cluster["name"]))


@case(BLOCK)
def node_config_on_al2(s):
    s.nodes(user_data=s.node_config, imageId=AL2)


@case(BLOCK, shape=SHAPES, prefix=["\n", "  "])
def late_headers(s, shape, prefix):
    text = mime((SCRIPT, s.bootstrap))
    s.nodes(shape, user_data=prefix + text if prefix == "\n" else textwrap.indent(text, prefix))


@case(BLOCK)
def no_blank_line(s):
    s.nodes(user_data=mime((NODE_CONFIG, s.node_config)).replace("aws\n\n", "aws\n"))


@case(BLOCK)
def wrong_boundary(s):
    merged(s, mime((SCRIPT, TUNING)).replace('"PART"', '"OTHER"'))


@case(
    PASS,
    pair=[
        (None, mime((NODE_CONFIG, PARTIAL), (SCRIPT, TUNING))),
        ("BOTTLEROCKET_x86_64", "[settings.kubernetes]\nmax-pods = 50"),
        ("WINDOWS_CORE_2022_x86_64", "<powershell>\necho 1\n</powershell>"),
    ],
)
def right_for_the_family(s, pair):
    merged(s, pair[1], pair[0])


@case(PASS, dialect=["toml", "yaml", "json", "windows", "config", "swapped"])
def own_image(s, dialect):
    name = s.cluster["name"]
    first, second, rest = mime((SCRIPT, s.bootstrap)).split("\n", 2)
    texts = {
        "toml": TOML.format(name),
        "yaml": s.node_config,
        "json": json.dumps(yaml.safe_load(s.node_config), ensure_ascii=False),
        "windows": f'<powershell>\n& "Start-EKSBootstrap.ps1" -EKSClusterName "{name}"\n</powershell>',
        "config": f"#cloud-config\nruncmd:\n- [/etc/eks/bootstrap.sh, {name}]",
        "swapped": "\r\n".join([second, first, *rest.split("\n")]),
    }
    s.nodes(user_data=texts[dialect])


@case(PASS, quoted=["MIME-Version: 1.0", "<powershell>", PARTIAL])
def toml_that_holds_another_format(s, quoted):
    merged(s, f'# no <powershell>\n[settings]\nmotd = """\n{quoted}\n"""\n', "BOTTLEROCKET_x86_64")


@case(PASS)
def toml_completed_at_boot(s):
    commands = '[settings.bootstrap-commands.join]\ncommands = [["apiclient", "apply", "s3://settings/join.toml"]]\n'
    s.nodes(user_data=f'[settings.kubernetes]\ncluster-name = "{s.cluster["name"]}"\n{commands}')


@case(PASS)
def mime_with_nothing_in_it(s):
    merged(s, mime())


case = cases_of("userdata-shebang")


@case(PASS)
def part_with_nothing_to_run(s):
    merged(s, mime((SCRIPT, "# nothing extra")), "AL2023_x86_64_STANDARD")


@case(BLOCK, shape=SHAPES)
def no_marker(s, shape):
    s.nodes(shape, user_data=s.bootstrap.partition("\n")[2])


@case(BLOCK)
def byte_order_mark(s):
    s.nodes(user_data="\ufeff" + s.bootstrap)


@case(BLOCK, script=["echo tuned", "\n" + TUNING], own=[True, False])
def part_on_al2023(s, script, own):
    if own:
        s.nodes(user_data=mime((NODE_CONFIG, s.node_config), (SCRIPT, script)))
    else:
        merged(s, mime((SCRIPT, script)))


@case(WARN, text=["space", "unmarked"])
def on_an_unknown_image(s, text):
    s.nodes(user_data="\n" + s.bootstrap if text == "space" else "set -e\n/opt/acme/join")


@case(PASS)
def al2_forgives(s):
    merged(s, mime((SCRIPT, "echo tuned")), "AL2_x86_64")
    s.nodes(name="own", user_data="\n  " + s.bootstrap, imageId=AL2)


@case(PASS, text=["crlf", "custom", "include"])
def fine(s, text):
    s.nodes(
        user_data={
            "crlf": s.bootstrap.replace("\n", "\r\n"),
            "custom": '{"role": "node"}',
            "include": "#include\nhttps://example.com/a",
        }[text]
    )


@case(PASS, style=["flow", "spaced", "escaped"])
def node_config_in_another_style(s, style):
    def restyled(text):
        config = yaml.safe_load(text)
        return {
            "flow": yaml.safe_dump(config, default_flow_style=True),
            "spaced": json.dumps(config, indent=2, separators=(",", " : ")),
            "escaped": json.dumps(config).replace("/", "\\/"),
        }[style]

    text = Apply(lambda value: base64.b64encode(restyled(value).encode()).decode(), (s.node_config,))
    s.nodes(imageId=AL2023, userData=text)


case = cases_of("userdata-bootstrap")


@case(BLOCK, shape=SHAPES, name=["my-cluster", "shop"])
def wrong_name(s, shape, name):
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


case = cases_of("userdata-bootstrap-missing")


@case(WARN, shape=SHAPES[:-1], text=[None, "#!/bin/bash\n# /etc/eks/bootstrap.sh\necho hello"])
def nothing_joins(s, shape, text):
    s.nodes(shape, **{"user_data": text} if text else {"userData": None})


@case(PASS, line=["curl -s https://example.com/a | bash", "/opt/acme/join"])
def something_may_join(s, line):
    s.nodes(user_data=f"#!/bin/bash\n{line}")


@case(PASS)
def eks_bootstraps(s):
    s.managed(template={})


case = cases_of("userdata-embedded-script")


def embedding(s, body, delimiter="store-user-data", before=""):
    return f"{s.bootstrap}{before}cat >/opt/user-data <<{delimiter}\n{body}\nstore-user-data\nbash /opt/user-data\n"


@case(WARN, shape=SHAPES)
def emptied(s, shape):
    pool = s.nodes(shape, user_data=embedding(s, "DEVICE=/dev/xvdb\nfor n in 1 2; do echo '${DEVICE}' $n; done"))
    component(s, pool, kind="NodeGroup")


@case(PASS, how=["escaped", "quoted", "outside"])
def intact(s, how):
    body = "DEVICE=/dev/xvdb\nmkfs " + ("\\$DEVICE" if how == "escaped" else "$DEVICE $HOME")
    s.nodes(
        user_data=embedding(
            s, body, "'store-user-data'" if how == "quoted" else "store-user-data", "DEVICE=a\n" * (how == "outside")
        )
    )
