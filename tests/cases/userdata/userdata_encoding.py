import base64

from policies.testing.program import Apply, encoded
from policies.testing.shop import SHAPES, mime

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import NODE_CONFIG, PARTIAL, gzipped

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


def encoded_twice(text):
    return Apply(lambda once: base64.b64encode(once.encode()).decode(), (encoded(text),))


@case(WARN)
def twice(s):
    s.nodes(userData=encoded_twice(s.bootstrap))


@case(WARN)
def twice_where_eks_merges(s):
    s.managed(template={"userData": encoded_twice(mime((NODE_CONFIG, PARTIAL)))})


@case(PASS)
def twice_for_nodeadm_alone(s):
    s.nodes("managed", userData=encoded_twice(mime((NODE_CONFIG, s.node_config), (NODE_CONFIG, PARTIAL))))


@case(WARN)
def unpadded(s):
    s.add("ec2.LaunchTemplate", "web", userData=base64.b64encode(b"#!/bin/sh\n").decode().rstrip("="))


@case(PASS)
def at_the_limit_gzipped_or_wrapped(s):
    s.add("ec2.LaunchTemplate", "full", userData=base64.encodebytes(b"#" * 16384).decode())
    s.nodes(userData=gzipped(s.bootstrap + "#" * 100_000))
    s.nodes("instance", "single", userData=encoded(s.bootstrap))
