import base64
import json

import yaml

from policies.testing.program import Apply
from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2, AL2023
from .parts import NODE_CONFIG, SCRIPT, TUNING, merged

case = cases_of("userdata-shebang")


@case(PASS)
def part_with_nothing_to_run(s):
    merged(s, mime((SCRIPT, "# nothing extra")), "AL2023_x86_64_STANDARD")


@case(BLOCK, shape=SHAPES)
def no_marker(s, shape):
    """https://github.com/eksctl-io/eksctl/issues/3208"""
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
