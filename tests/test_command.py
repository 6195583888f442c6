"""`eksguard check`: its input, its formats and its exit codes."""

import json
import re

import pytest
from click.testing import CliRunner

from policies import inputs
from policies.cli import batch, main
from policies.testing.runner import deployed
from policies.testing.shop import Network, Program, Shop

from .test_sources import cluster_on, ids_of

HOSTILE = '\x1b[31m"]; click n0 "x"\n```\n<img src=x> [a](http://b) @team *|_ \u202e'


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def eksguard(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


def saved(name, content, encoding="utf-8"):
    with open(name, "w", encoding=encoding, newline="") as file:
        file.write(content if isinstance(content, str) else content.export())
    return name


def faulty(name="workers"):
    shop = Shop()
    shop.public[0].set(mapPublicIpOnLaunch=False, tags={"kubernetes.io/role/elb": "true"})
    shop.managed(name, subnetIds=[shop.public[0].id, "subnet-0f"]).state["sourcePosition"] = (
        "project:///my%20app/__main__.py#12,5"
    )
    return shop


def findings(*arguments):
    return [
        (it["rule"], it["stack"])
        for it in json.loads(eksguard("check", "--format", "json", *arguments).stdout)["findings"]
    ]


@pytest.mark.parametrize("format_name", ["text", "json", "markdown", "exemptions"])
def test_report(format_name, snapshot):
    done = eksguard("check", saved("shop.json", faulty()), "--format", format_name)
    assert (done.exit_code, done.stderr) == (1, "")
    # Each new rule adds to the count of checks that passed.
    assert re.sub(r'\d{3}(?= passed)|(?<="passed": )\d{3}', "many", done.stdout) == snapshot


def test_colour_only_on_a_terminal():
    assert "\x1b[31m" in eksguard("check", saved("shop.json", faulty()), color=True).stdout
    assert "\x1b" not in eksguard("check", "shop.json", color=True, env={"NO_COLOR": "1"}).stdout


def test_sarif():
    config = {"exemptions": {"entries": [{"rule": "tags-subnet-role-value", "reason": "Opted out."}]}}
    done = eksguard(
        "check",
        saved("shop.json", faulty()),
        "gone.json",
        "--format",
        "sarif",
        "--config",
        saved("c.json", json.dumps(config)),
    )
    [run] = json.loads(done.stdout)["runs"]
    blocking, exempt = run["results"]
    assert (blocking["ruleId"], blocking["level"]) == ("node-egress", "error")
    assert blocking["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/__main__.py"},
        "region": {"startLine": 12, "startColumn": 5},
    }
    assert exempt["suppressions"] == [{"kind": "external", "justification": "Opted out."}]
    assert exempt["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "shop.json"},
        "region": {"startLine": 1},
    }
    assert run["invocations"][0]["executionSuccessful"] is False


@pytest.mark.parametrize("extension", ["txt", "json", "md", "sarif"])
def test_a_preview_writes_the_same_report(extension, tmp_path, monkeypatch):
    monkeypatch.setenv("EKSGUARD_REPORT", str(tmp_path / f"report.{extension}"))
    deployed(faulty())
    written = (tmp_path / f"report.{extension}").read_text()
    format_name = {"txt": "text", "md": "markdown"}.get(extension, extension)
    printed = eksguard("check", saved("shop.json", faulty()), "--format", format_name).stdout
    if extension == "sarif":  # the engine sends no source positions
        written, printed = (
            [it["message"] for it in json.loads(text)["runs"][0]["results"]] for text in (written, printed)
        )
    else:
        printed = printed.replace(" (shop.json)", "").replace('"shop.json"', "null")
    assert written == printed


def test_a_report_that_cannot_be_written_is_a_finding(tmp_path, monkeypatch):
    monkeypatch.setenv("EKSGUARD_REPORT", str(tmp_path / "report.pdf"))
    [finding] = deployed(Shop())
    assert "its extension is not" in finding.message


def test_hostile_names_stay_text():
    saved("shop.json", faulty(HOSTILE))
    text = eksguard("check", "shop.json").stdout
    assert not re.search(r"[\x1b\u202e]|^```", text, re.M)
    prose, diagram, rest = re.split(
        r"^```\w*$", eksguard("check", "shop.json", "--format", "markdown").stdout, flags=re.M
    )
    assert not re.search(r"<img|(?<!\\)[`|]{3}|(?<!\\)\]\(|@team|http://", prose + rest)
    labels = re.findall(r'"([^"\n]*)"', diagram)
    assert any("click n0" in label for label in labels)
    assert "click" not in re.sub(r'"[^"\n]*"', "", diagram)
    assert all(re.fullmatch(r"([\w ./,-]|#\d+;|<br>)*", label) for label in labels)


def test_generated_exemptions_cover_exactly_todays_findings():
    shop = faulty("pool[*]")
    saved("config.json", eksguard("check", saved("shop.json", shop), "--format", "exemptions").stdout)
    assert findings("shop.json", "--config", "config.json") == []
    shop.managed("pool*", subnetIds=[shop.public[0].id])
    assert findings(saved("shop.json", shop), "--config", "config.json") == [("node-egress", "shop/dev")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_encoding_and_spacing(encoding):
    config = json.dumps({"node-egress": "advisory"})
    clean = eksguard("check", saved("shop.json", faulty("größe")), "--config", saved("c.json", config)).stdout
    export = json.dumps(json.loads(faulty("größe").export()), indent="\t", ensure_ascii=False).replace("\n", " \r\n")
    done = eksguard(
        "check", saved("shop.json", f"\r\n{export}\r\n", encoding), "--config", saved("c.json", config, encoding)
    )
    assert (done.exit_code, done.stdout) == (0, clean)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "it is empty"),
        (b'{"deployment": MARKER', "line 1, column 16"),
        (b'{"a": "\xe9"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"1" * 5000, "too long"),
        (b'{"resources": []}', "pulumi stack export"),
        (b'{"deployment": {"resources": [{"urn": "MARKER"}]}}', "resource 1 has no valid urn"),
        (b'{"steps": [{"op": "craete"}]}', "step 1 has an op that is not known"),
        (b'{"steps": [], "changeSummary": {"same": 3}}', "--show-sames"),
        (b'{"steps": [], "diagnostics": [{"severity": "error"}]}', "the preview failed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_hides_no_other(content, words, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    done = eksguard("check", "bad.json", saved("shop.json", faulty()))
    assert done.exit_code == 2
    assert re.fullmatch(rf"eksguard: bad.json: .*{words}.*\n", done.stderr)
    assert "node-egress" in done.stdout
    assert "MARKER" not in done.output


def test_size_limit(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_BYTES", 1 << 10)
    for done in (eksguard("check", saved("shop.json", Shop())), eksguard("check", "-", input=Shop().export())):
        assert (done.exit_code, "larger than the limit" in done.stderr) == (2, True)


def test_bad_configuration():
    done = eksguard("check", saved("shop.json", Shop()), "--config", saved("c.json", '{"all": "mandatroy"}'))
    assert (done.exit_code, done.stdout) == (2, "")
    assert re.fullmatch(r'eksguard: c.json: .*Did you mean "mandatory"\?\n', done.stderr)


def test_a_preview_gives_its_default_providers_tags():
    shop = Shop()
    shop.cluster.set(name="shop")
    shop.nodes("instance", tags=None)
    states = [state for state in shop.states(deployed=False) if ":providers:" not in state["urn"]]
    preview = {"steps": [{"op": "create", "newState": state | {"outputs": None}} for state in states]}
    assert findings(saved("preview.json", json.dumps(preview))) == [("tags-node-cluster", "shop/dev")]
    preview["config"] = {"aws:defaultTags": json.dumps({"tags": {"kubernetes.io/cluster/shop": "owned"}})}
    assert findings(saved("preview.json", json.dumps(preview))) == []


def test_an_empty_stack_passes():
    assert eksguard("check", "-", input='{"version": 3, "deployment": {"manifest": {}}}').exit_code == 0


@pytest.mark.parametrize("with_workers", [False, True])
def test_files_see_each_other(with_workers, monkeypatch):
    monkeypatch.setattr(batch, "_FEWEST_BYTES_FOR_WORKERS", 0 if with_workers else 1 << 30)
    network = Network("network")
    network.remove(network.private_route)
    files = [saved(f"{n}.json", cluster_on(network, network.private, f"team{n}")) for n in range(10)]
    assert findings(*files) == []
    assert findings(*files, saved("network.json", network)) == [("node-egress", f"team{n}/dev") for n in range(10)]
    # A third stack supplies the route, and an older copy of it does not clash with the newer.
    routes = Program("routes")
    routes.add(
        "ec2.Route",
        "out",
        routeTableId=ids_of(network, [network.private_table])[0],
        destinationCidrBlock="0.0.0.0/0",
        transitGatewayId="tgw-01",
    )
    done = eksguard("check", *files, "network.json", saved("old.json", routes), saved("new.json", routes))
    assert (done.exit_code, done.stdout.split(", ")[:2]) == (0, ["0 blocking", "0 advisory"])
    assert done.stderr.endswith("Checked 13 of 13 files\n")
