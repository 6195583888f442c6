"""How the reports order, wrap, draw and locate findings."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.audit import Finding, Remedy, Result, Site
from policies.report import FORMATS, Report, as_text
from policies.report.sarif import as_sarif
from policies.rules import Level
from policies.testing import Network, Shop

from .catalog import CATALOG
from .test_command import eksguard, faulty, in_a_scratch_folder, saved  # noqa: F401
from .test_sources import cluster_on


def site(name, position="", project="shop"):
    return Site(f"urn:pulumi:dev::{project}::aws:ec2/vpc:Vpc::{name}", "aws:ec2/vpc:Vpc", name, position)


def finding(name, level=Level.MANDATORY, position="", **fields):
    return Finding(site(name, position), "cidr-valid", level, "It is wrong.", "It fails.", "mend it.")._replace(
        **fields
    )


def report(*stacks):
    return Report([Result(f"team{n}/dev", 9, list(it), [], [], 0) for n, it in enumerate(stacks)], [], CATALOG)


def sarif_results(*findings, **options):
    return json.loads(as_sarif(report(findings), **options))["runs"][0]["results"]


@pytest.mark.parametrize("format_name", ["text", "markdown"])
def test_what_blocks_leads_and_new_faults_are_apart_from_deployed_ones(format_name):
    printed = FORMATS[format_name](
        report(
            [finding("old-warning", Level.ADVISORY, is_deployed=True, note="Deployed *before*.\nSecond line.")],
            [finding("new-warning", Level.ADVISORY, is_deployed=False), finding("old-block", is_deployed=True)],
            [finding("undated-block", fault="host-bits:cidrBlock"), finding("new-block", is_deployed=False)],
        )
    )
    assert re.findall(r"(?:Blocking|Advisory).*\(1\)|\w+-(?:block|warning)", printed) == [
        *("Blocking, new in this change (1)", "new-block"),
        *("Blocking (1)", "undated-block"),
        *("Blocking, already deployed (1)", "old-block"),
        *("Advisory, new in this change (1)", "new-warning"),
        *("Advisory, already deployed (1)", "old-warning"),
    ]
    assert "Fault: host-bits:cidrBlock" in printed
    assert re.search(r"Deployed \\?\*before\\?\*\.(<br>)?\n +Second line\.", printed)


@given(st.integers(40, 150), st.lists(st.from_regex(r"[a-z:/-]{1,30}", fullmatch=True), min_size=1, max_size=40))
def test_wrapping_fits_the_width_and_splits_no_word(width, words):
    wordy = report([finding("a", cause=" ".join(words), note=" ".join(words))])
    wrapped = as_text(wordy, width=width)
    assert max(map(len, wrapped.splitlines())) <= width
    assert wrapped.split() == as_text(wordy).split()


def test_the_command_wraps_to_the_terminal():
    saved("shop.json", faulty())
    assert max(map(len, eksguard("check", "shop.json", env={"COLUMNS": "60"}).stdout.splitlines())) <= 60


def test_a_long_comment_loses_warnings_before_blocks():
    warnings = [finding(f"warning-{n}", Level.ADVISORY) for n in range(2000)]
    printed = FORMATS["markdown"](report([finding("first"), *warnings], [finding("last")]))
    assert (len(printed) < 65_536, "last" in printed, "The rest is left out" in printed) == (True, True, True)


def test_sarif_tells_faults_apart_however_they_are_worded():
    results = sarif_results(
        finding("a", fault="one", is_deployed=False),
        finding("a", fault="two", is_deployed=True),
        finding("a", fault="one", cause="Reworded."),
    )
    for key in ("ruleAndResource/v2", "primaryLocationLineHash"):
        one, two, reworded = (it["partialFingerprints"][key] for it in results)
        assert one == reworded != two
    assert [it.get("baselineState") for it in results] == ["new", "unchanged", None]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("index.ts", "infra/index.ts"),
        ("../lib/network.ts", "lib/network.ts"),
        ("plugins/auth.ts", "infra/plugins/auth.ts"),
        ("src%5Cnetwork.ts", "infra/src/network.ts"),
        ("node_modules/@pulumi/eks/cluster.js", None),
        ("../node_modules/.pnpm/@pulumi+awsx/ec2/vpc.js", None),
        ("venv/lib/python3.11/site-packages/pulumi_eks/cluster.py", None),
        ("../.pulumi/plugins/resource-eks-v4.3.0/index.js", None),
        ("home/plugins/resource-awsx-v3.8.0/vpc.js", None),
        ("../../../snapshot/eks/bin/cluster.js", None),
        ("/snapshot/eks/bin/cluster.js", None),
    ],
)
def test_sarif_points_only_at_the_users_code(path, uri):
    [result] = sarif_results(finding("a", position=f"project:///{path}#7"), project_dir="infra")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": uri or "infra/Pulumi.yaml"},
        "region": {"startLine": 7 if uri else 1},
    }


def test_sarif_links_to_the_resource_to_change_if_it_is_in_this_project():
    sites = site("table", "project:///net.ts#3"), site("far", "project:///index.ts#1", "network")
    [result] = sarif_results(finding("a", remedies=tuple(Remedy(it, "routes") for it in sites)))
    [related] = result["relatedLocations"]
    assert (related["message"]["text"], related["physicalLocation"]["region"]) == (
        "Change routes of table",
        {"startLine": 3},
    )


def marked_boxes(*programs):
    """The label and the style of each marked box in the diagram."""
    files = [saved(f"{n}.json", program) for n, program in enumerate(programs)]
    printed = eksguard("check", *files, "--format", "markdown").stdout
    labels = dict(re.findall(r'^  (n\d+)[\[({]+"(.*)"', printed, re.M))
    styles = re.findall(r"^  class (n\d+) (\w+)", printed, re.M)
    return (
        {labels[box].partition("<br>")[0]: style for box, style in styles if box in labels}
        if "mermaid" in printed
        else None
    )


def test_the_diagram_marks_the_resource_to_change_and_its_victim():
    shop = Shop()
    shop.managed()
    shop.remove(shop.private_route)
    assert marked_boxes(shop) == {"route table private": "changeBlocks", "managed node group": "suffersBlocks"}


def test_the_diagram_marks_a_resource_in_another_stack():
    network = Network("network")
    network.remove(network.private_route)
    marked = marked_boxes(network, cluster_on(network, network.private, "team"))
    assert marked["route table private in network/dev"] == "changeBlocks"


def test_the_diagram_adds_a_resource_that_is_not_part_of_the_network():
    shop = Shop()
    shop.managed()
    closed = shop.add("ec2.NetworkAcl", "closed", vpcId=shop.vpc.id, subnetIds=[it.id for it in shop.private])
    assert marked_boxes(shop)[f"NetworkAcl {closed.logical_name}"] == "changeBlocks"


def test_a_clean_stack_gets_no_diagram():
    shop = Shop()
    shop.managed()
    assert marked_boxes(shop) is None
