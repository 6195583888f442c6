"""User data is not base64 where it must be, or is too large.

Why: A launch template's `userData`, and any `userDataBase64`, take base64 only. The limit is 16,384 bytes after
base64 decoding. Data that is encoded twice only gets a warning, since recent images remove one extra layer.
nodeadm does, so a NodeConfig for an image of your own passes.

Example:
    aws.ec2.LaunchTemplate("nodes", user_data=script)

Use instead:
    aws.ec2.LaunchTemplate("nodes", user_data=base64.b64encode(script.encode()).decode())

Fix: Encode it once. Download long scripts at boot.

Unconfirmed: That AWS refuses base64 with no padding, and that EKS cannot merge data that is encoded twice.

Errors:
    InvalidUserData.Malformed: Invalid BASE64 encoding of user data
    InvalidUserData.Malformed: User data is limited to 16384 bytes

References:
    https://github.com/hashicorp/terraform/issues/18665
    https://github.com/hashicorp/terraform-provider-aws/issues/2973
"""

from ...model import LaunchConfiguration, Settings
from ...model.userdata import SIZE_LIMIT
from ..fault import Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("userdata-encoding", Level.MANDATORY, __doc__)

_REFUSED = "AWS refuses it, and the update fails."


@rule.check(Settings, local=True)
def encoded_once(settings: Settings) -> Faults:
    data = settings.user_data
    if data is None:
        return
    subject = f"{data.key} of {settings}"
    is_capped_as_given = isinstance(settings, LaunchConfiguration) and data.key == "userData"
    size = data.given_size if is_capped_as_given else data.size
    if data.lacks_only_padding:
        yield warning(
            settings,
            f"{subject} is base64 with no padding.",
            effect="AWS may refuse it.",
            fix="keep the trailing = signs",
            path=data.key,
            kind="no-padding",
        )
    elif data.is_wrongly_plain:
        yield violation(
            settings,
            f"{subject} is not base64.",
            effect=_REFUSED,
            fix="encode it as base64",
            path=data.key,
            kind="not-base64",
        )
    elif size > SIZE_LIMIT:
        cause = f"{subject} is {'' if data.is_secret else f'{size:,} bytes, '}over the limit of {SIZE_LIMIT:,} bytes."
        yield violation(
            settings,
            cause,
            effect=_REFUSED,
            fix="shorten it, or have it download the long parts at boot",
            path=data.key,
            kind="too-large",
        )
    elif data.is_doubly_encoded and not settings.is_read_by_nodeadm_alone:
        effect = "Older images ignore it, and EKS cannot merge it with its own."
        yield warning(
            settings,
            f"{subject} is base64-encoded twice.",
            effect=effect,
            fix="encode it once",
            path=data.key,
            kind="encoded-twice",
        )


@rule.check(Settings, local=True)
def both_properties(settings: Settings) -> Faults:
    if len(settings.user_data_keys) > 1:
        cause = f"{settings} sets both userData and userDataBase64."
        yield violation(
            settings,
            cause,
            effect="The provider refuses the two together.",
            fix="keep one of them",
            path="userDataBase64",
        )
