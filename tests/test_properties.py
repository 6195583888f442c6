"""Properties that hold for any stack. `--hypothesis-profile long` searches harder."""

import copy
import ipaddress
import json
import re
from functools import cache

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from policies.about import PACKAGE
from policies.audit import Subject, audit
from policies.config import Config
from policies.graph.values import SECRET_SIGNATURE, SIGNATURE
from policies.report import FORMATS, Report, with_diagram
from policies.sources.gather import Sources
from policies.sources.places import Places
from policies.sources.state import read_state
from policies.testing.fake_aws import UNKNOWN
from policies.testing.runner import check, export_of, preview
from policies.testing.shop import Program

from .cases import CASES
from .catalog import CATALOG

EVERYTHING = {"undecided": "advisory", "tags-legacy-cluster": "advisory"}


@cache
def states_of(number, deployed):
    return CASES[number].program().states(deployed=deployed)


def secret(value):
    return {SIGNATURE: SECRET_SIGNATURE, "plaintext": json.dumps(value)}


def slots(holder):
    """Every place that holds a value, as its container and its key."""
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], (dict, list)):
            yield from slots(holder[key])


def reports(states, config=EVERYTHING):
    subject = Subject(read_state(export_of(states), "file"), "file")
    result = audit(subject, Config.from_document(CATALOG, config), Sources(Places.of_engine), with_diagram)
    return result, "\n".join(render(Report([result], [], CATALOG)) for render in FORMATS.values())


case_numbers = st.integers(0, len(CASES) - 1)
MISSING = object()
ODD = [
    MISSING,
    None,
    "",
    [],
    {},
    0,
    -1,
    1.5,
    1e300,
    True,
    "x",
    "::/0",
    "/",
    ["x"],
    [None],
    [[]],
    [{}],
    {"a": {}},
    UNKNOWN,
    [UNKNOWN],
    "[secret]",
]


@st.composite
def mutated_stacks(draw):
    states = copy.deepcopy(states_of(draw(case_numbers), draw(st.booleans())))
    random = draw(st.randoms(use_true_random=True))
    urns = [*(state["urn"] for state in states), "urn:pulumi:dev::shop::aws:ec2/subnet:Subnet::gone", "nothing"]
    values = [holder[key] for state in states for holder, key in slots(state["inputs"]) if isinstance(holder[key], str)]
    for _ in range(draw(st.integers(1, 12))):
        # What a case adds comes last, and is what its rule reads.
        state = random.choice(states[-4:] if random.random() < 0.5 else states)
        if random.random() < 0.2:
            state["propertyDependencies"][random.choice([*state["inputs"], "a"])] = random.sample(urns, 3)
            state["parent"], state["dependencies"] = random.choice(urns), random.sample(urns, 3)
        elif places := list(slots(state[random.choice(["inputs", "inputs", "outputs"])])):
            holder, key = random.choice(places)
            value = random.choice([*ODD, secret(holder[key]), *random.sample(values, 6)])
            if key in (SIGNATURE, "plaintext"):
                continue
            if value is MISSING:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(value)
    return states


@given(mutated_stacks(), st.randoms(use_true_random=True))
def test_no_crash_and_any_order(states, random):
    found = preview(states, EVERYTHING)
    assert [it.message for it in found if it.rule == "internal-error"] == []
    assert sorted(preview(random.sample(states, len(states)), EVERYTHING)) == sorted(found)
    assert "internal-error" not in {finding.rule for finding in reports(states)[0].findings}


@given(mutated_stacks(), st.sampled_from([n for n, case in enumerate(CASES) if case.deployed == ("mandatory",)]))
def test_an_odd_resource_hides_no_other_fault(odd, number):
    # A chart that names no provider belongs to the only cluster, and the odd stack brings a second.
    assume(not any(state["type"].startswith("kubernetes:") for state in states_of(number, True)))
    # With its own names and ids, and every reference readable, the odd stack cannot bear on the other.
    text = re.sub(r'::([^:"]+)"', r'::odd-\1"', json.dumps(odd).replace(UNKNOWN, "x").replace("[secret]", "x"))
    apart = json.loads(re.sub(r"-([0-9a-f]{17}|[0-9a-f]{7})\b", r"-\g<1>0", text))
    apart = [state for state in apart if state["inputs"] and not state["type"].startswith("kubernetes:")]
    found = [it for it in preview(states_of(number, True) + apart) if it.rule == CASES[number].rule]
    # A spare gateway or address in no known VPC is a sign of routes to come in any, so the fault may then only warn.
    assert any(it.level == "mandatory" or ('"odd-' in it.message and "apply()" in it.message) for it in found)


PASSING = [
    number
    for number, case in enumerate(CASES)
    if not any(level == "mandatory" for deployed in (True, False) for _, level in case.expected(deployed=deployed))
]


@given(st.sampled_from(PASSING), st.booleans(), st.randoms(use_true_random=True))
def test_hiding_values_never_blocks_a_stack_that_passes(number, deployed, random):
    states = copy.deepcopy(states_of(number, deployed))
    for _ in range(random.randint(1, 6)):
        state = random.choice(states[-3:] if random.random() < 0.5 else states)
        if places := list(slots(state["inputs"])):
            holder, key = random.choice(places)
            holder[key] = UNKNOWN
            # An unknown value comes from somewhere.
            for edges in state["propertyDependencies"].values():
                edges.append(states[0]["urn"])
    # docs/limits.md explains why a proxy with no host in view cannot be guessed at.
    assume("proxy" not in CASES[number].name)
    assert [it.message for it in preview(states) if it.level == "mandatory"] == []


@given(st.sampled_from(PASSING), st.randoms(use_true_random=True))
def test_a_partly_deployed_stack_that_passes_is_not_blocked(number, random):
    # What is protected stands for an import, which exists before the rest.
    states = CASES[number].program().states(deployed=lambda it: "protect" in it.state or random.random() < 0.8)
    assert [it.message for it in preview(states) if it.level == "mandatory"] == []


@pytest.mark.parametrize("deployed", [False, True])
def test_secrets_are_judged_and_never_shown(deployed):
    """Every input of every failing case is made secret. No value that the program chose may then be printed."""
    for number, case in enumerate(CASES):
        if not case.expected(deployed=deployed):
            continue
        states = copy.deepcopy(states_of(number, deployed))
        chosen = set()
        for state in states:
            for holder, key in slots(state["inputs"]):
                chosen |= {it for it in (holder[key], key) if isinstance(it, str) and re.search(r"\d|MARKER|\./", it)}
            for side in ("inputs", "outputs"):
                state[side] = {
                    key: secret(value) if key in state["inputs"] else value for key, value in state[side].items()
                }
        result, text = reports(states, case.config)
        assert (
            sorted((it.rule, it.level.value) for it in result.findings if it.rule == case.rule)[:1]
            == [it for it in case.expected(deployed=deployed) if it[0] == case.rule][:1]
        ), case.name
        leaked = {value for value in chosen if len(value) > 4 and value in text and value not in _own_words()}
        assert leaked == set(), case.name


@cache
def _own_words():
    """What the pack's messages say whatever the input, and the names of the resources."""
    return "".join(path.read_text() for path in PACKAGE.rglob("*.py")) + " ".join(
        state["urn"] for number in range(len(CASES)) for state in states_of(number, False)[-3:]
    )


@st.composite
def blocks(draw, base, prefixes):
    whole = ipaddress.ip_network(base)
    prefix = draw(st.sampled_from(prefixes))
    first = int(whole.network_address) + draw(st.integers(0, 2 ** (prefix - whole.prefixlen) - 1)) * 2 ** (
        whole.max_prefixlen - prefix
    )
    return type(whole)((first, prefix))


ipv4_blocks, ipv6_blocks = blocks("10.0.0.0/16", range(16, 21)), blocks("2001:db8::/54", [56, 60])


@given(
    ipv4_blocks,
    ipv6_blocks,
    st.lists(ipv4_blocks, max_size=3),
    st.lists(st.tuples(ipv4_blocks, ipv6_blocks), max_size=8),
    ipv4_blocks,
)
def test_cidr_rules_against_brute_force(primary, ipv6, secondary, subnets, peer):
    program = Program()
    vpc = program.add("ec2.Vpc", "main", cidrBlock=str(primary), ipv6CidrBlock=str(ipv6))
    for number, cidr in enumerate(secondary):
        program.add("ec2.VpcIpv4CidrBlockAssociation", str(number), vpcId=vpc.id, cidrBlock=str(cidr))
    for number, (four, six) in enumerate(subnets):
        program.add("ec2.Subnet", str(number), vpcId=vpc.id, cidrBlock=str(four), ipv6CidrBlock=six.exploded)
    program.add(
        "ec2.VpcPeeringConnection",
        "link",
        vpcId=vpc.id,
        peerVpcId=program.add("ec2.Vpc", "peer", cidrBlock=str(peer)).id,
    )
    findings = [it for it in check(program.states(deployed=False)).findings if it.blocks]

    def named_by(rule):
        return {int(name) for it in findings if it.rule == rule for name in re.findall(r'ubnet "(\d+)"', it.cause)}

    own = [primary, *secondary]
    outside = {
        n for n, (four, six) in enumerate(subnets) if not any(map(four.subnet_of, own)) or not six.subnet_of(ipv6)
    }
    overlapping = {
        n
        for n, a in enumerate(subnets)
        for m, b in enumerate(subnets)
        if n != m and (a[0].overlaps(b[0]) or a[1].overlaps(b[1]))
    }
    assert (named_by("cidr-subnet-in-vpc"), named_by("cidr-subnet-overlap")) == (outside, overlapping)
    rules = {it.rule for it in findings}
    assert ("cidr-secondary-block" in rules) == any(a.overlaps(b) for n, a in enumerate(own) for b in own[:n])
    assert ("cidr-peering-overlap" in rules) == any(map(peer.overlaps, own))


@given(
    st.text("0123456789abcf:./% -٣", min_size=1, max_size=24)
    | ipv4_blocks.map(str)
    | st.from_regex(r"10\.0\.\d{1,3}\.0/\d\d", fullmatch=True)
)
def test_any_text_as_a_block(text):
    try:
        is_valid = (
            re.fullmatch(r"[\d.]+/\d{1,3}", text) is not None and 16 <= ipaddress.IPv4Network(text).prefixlen <= 28
        )
    except ValueError:
        is_valid = False
    program = Program()
    program.add("ec2.Vpc", "main", cidrBlock=text)
    assert [it.rule for it in preview(program.states(deployed=False))] == ([] if is_valid else ["cidr-valid"])
