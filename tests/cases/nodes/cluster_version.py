from policies.testing.program import Lookup, Secret

from ..case import BLOCK, PASS, WARN, cases_of

case = cases_of("cluster-version")


@case(BLOCK, version=["1.33.1", "v1.33", "1.3", "1.4", "latest", "1.33 ", Secret("1.33.7")])
def malformed(s, version):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1669"""
    s.cluster.set(version=version)
    s.managed(version="1.33")


@case(WARN, version=["1.30", "1.14", "1.9"])
def retired(s, version):
    s.cluster.set(version=version)


@case(WARN)
def past_standard_support_with_no_extension(s):
    s.cluster.set(upgradePolicy={"supportType": "STANDARD"})


@case(PASS, pair=[("1.31", "EXTENDED"), ("1.35", "STANDARD"), ("1.40", "STANDARD"), ("1.100", None)])
def supported_or_newer_than_the_table(s, pair):
    s.cluster.set(version=pair[0], upgradePolicy={"supportType": pair[1]})


@case(PASS)
def left_to_eks(s):
    s.cluster.set(version=None).recorded = {"version": "1.28"}


@case(PASS)
def from_a_look_up_or_a_number(s):
    s.cluster.set(version=1.33)
    s.add("eks.Cluster", "next", **s.cluster.inputs | {"version": Lookup(s.cluster["platformVersion"])})
