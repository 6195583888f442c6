from policies.testing.shop import SHAPES, mime

from ..case import PASS, WARN, cases_of
from .parts import SCRIPT, TUNING

case = cases_of("userdata-bootstrap-missing")


@case(WARN, shape=SHAPES[:-1], text=[None, "#!/bin/bash\n# /etc/eks/bootstrap.sh\necho hello"])
def nothing_joins(s, shape, text):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1972"""
    s.nodes(shape, **{"user_data": text} if text else {"userData": None})


@case(PASS, line=["curl -s https://example.com/a | bash", "/opt/acme/join"])
def something_may_join(s, line):
    s.nodes(user_data=f"#!/bin/bash\n{line}")


@case(PASS)
def eks_bootstraps(s):
    s.managed(template={})


@case(WARN)
def mime_with_no_node_config(s):
    """https://github.com/cloudposse/terraform-aws-eks-node-group/issues/226"""
    s.nodes("managed", user_data=mime((SCRIPT, TUNING)))
