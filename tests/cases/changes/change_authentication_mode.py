from ..case import BLOCK, PASS, WARN, changes_of

case = changes_of("change-authentication-mode")
MAP, BOTH, API = "CONFIG_MAP", "API_AND_CONFIG_MAP", "API"


def mode(s, value):
    s.cluster.set(accessConfig=value and {"authenticationMode": value})


@case(BLOCK, step=[(MAP, API), (None, API), (API, BOTH), (API, MAP), (BOTH, MAP)])
def refused(s, step):
    """https://github.com/pulumi/pulumi-eks/issues/1493"""
    mode(s, step[0])
    yield
    mode(s, step[1])


@case(PASS, step=[(MAP, BOTH), (None, BOTH), (BOTH, API), (None, MAP), (API, None), (API, "api")])
def accepted_or_no_step(s, step):
    mode(s, step[0])
    yield
    mode(s, step[1])


@case(PASS)
def first_step_made_by_hand_and_refreshed(s):
    mode(s, MAP)
    s.cluster.recorded["accessConfig"] = {"authenticationMode": BOTH}
    yield
    mode(s, API)


@case(WARN)
def state_from_before_there_were_modes(s):
    mode(s, None)
    old = yield
    del old[s.cluster]["outputs"]["accessConfig"]
    mode(s, API)
