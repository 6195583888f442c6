import json
import textwrap

import yaml

from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2
from .parts import NODE_CONFIG, PARTIAL, SCRIPT, TOML, TUNING, gzipped, merged

case = cases_of("userdata-format")


@case(
    BLOCK,
    text=[TUNING, "echo tuned", "#cloud-config\npackages: [htop]", gzipped(mime((SCRIPT, TUNING)))],
    ami=[None, "AL2_x86_64"],
)
def not_mime(s, text, ami):
    """https://github.com/hashicorp/terraform-provider-aws/issues/15007"""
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


@case(PASS)
def script_with_a_charset_before_the_node_config(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3094"""
    s.nodes("managed", user_data=mime((f'{SCRIPT}; charset="us-ascii"', TUNING), (NODE_CONFIG, s.node_config)))
