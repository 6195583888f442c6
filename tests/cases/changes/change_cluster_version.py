from policies.testing.program import Secret

from ..case import BLOCK, PASS, WARN, changes_of
from .parts import NOT_KNOWN_YET, rename

case = changes_of("change-cluster-version")


@case(BLOCK, to=["1.33", "1.35", "1.29"])
def more_than_one_step(s, to):
    yield
    s.cluster.set(version=to)


@case(PASS, to=["1.31", "1.32", None, NOT_KNOWN_YET])
def one_step_up_or_none(s, to):
    yield
    s.cluster.set(version=to, tags={"team": "shop"})


@case(WARN)
def one_step_back(s):
    yield
    s.cluster.set(version="1.30")


@case(BLOCK)
def pinned_for_the_first_time(s):
    s.cluster.set(version=None)
    yield
    s.cluster.set(version="1.33")


@case(BLOCK)
def a_secret_version(s):
    yield
    s.cluster.set(version=Secret("1.33"))


@case(PASS)
def upgraded_by_hand_and_refreshed(s):
    s.cluster.recorded["version"] = "1.32"
    yield
    s.cluster.set(version="1.33")


@case(WARN)
def upgraded_by_hand_and_left_behind_in_the_program(s):
    s.cluster.recorded["version"] = "1.33"
    yield


@case(PASS)
def ignored(s):
    s.cluster.recorded["version"] = "1.33"
    s.cluster.state["ignoreChanges"] = ["version"]
    yield


@case(WARN)
def recorded_before_its_support_ended(s):
    s.cluster.set(version="1.28")
    old = yield
    old[s.cluster]["modified"] = "2024-05-01T10:00:00Z"
    s.cluster.set(version="1.30")


@case(BLOCK)
def recorded_after_its_support_ended(s):
    s.cluster.set(version="1.28")
    old = yield
    old[s.cluster]["modified"] = "2025-12-01T10:00:00Z"
    s.cluster.set(version="1.30")


@case(WARN)
def after_an_update_that_failed(s):
    old = yield
    old[s.cluster]["initErrors"] = ["timeout while waiting for the update"]
    s.cluster.set(version="1.33")


@case(BLOCK)
def renamed_with_an_alias(s):
    yield
    rename(s, s.cluster, alias=True).set(version="1.33")


@case(PASS, also={"change-replacement": WARN})
def a_replacement_can_have_any_version(s):
    yield
    s.cluster.set(version="1.33", roleArn="arn:aws:iam::111122223333:role/other")


@case(WARN)
def node_group_one_step_back(s):
    group = s.managed(version="1.31")
    yield
    group.set(version="1.30")


@case(BLOCK)
def node_group_two_steps_back(s):
    group = s.managed(version="1.31")
    yield
    group.set(version="1.29")


@case(PASS)
def node_group_catches_up(s):
    group = s.managed(version="1.29")
    yield
    group.set(version="1.31")
