from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import component

case = cases_of("userdata-embedded-script")


def embedding(s, body, delimiter="store-user-data", before=""):
    return f"{s.bootstrap}{before}cat >/opt/user-data <<{delimiter}\n{body}\nstore-user-data\nbash /opt/user-data\n"


@case(WARN, shape=SHAPES)
def emptied(s, shape):
    pool = s.nodes(shape, user_data=embedding(s, "DEVICE=/dev/xvdb\nfor n in 1 2; do echo '${DEVICE}' $n; done"))
    component(s, pool, kind="NodeGroup")


@case(PASS, how=["escaped", "quoted", "outside"])
def intact(s, how):
    body = "DEVICE=/dev/xvdb\nmkfs " + ("\\$DEVICE" if how == "escaped" else "$DEVICE $HOME")
    s.nodes(
        user_data=embedding(
            s, body, "'store-user-data'" if how == "quoted" else "store-user-data", "DEVICE=a\n" * (how == "outside")
        )
    )
