"""The policies that judge no resource. They hold the pack's settings, and report on the check itself."""

from __future__ import annotations

from ..rules import Level, Rule

EXTERNAL_RESOURCES = Rule(
    "external-resources",
    Level.MANDATORY,
    """A configured source of outside resources cannot be read.

Why: This policy's settings supply what a stack only names: other stacks, capacity reservations and look-ups in
AWS. Without a source that was asked for, checks that need it would pass in silence.

Example:
    {"external-resources": {"stacks": {"network/*": ["{org}/shop/{stack}"]}}}

Fix: Correct the path, the stack name or the permissions, or remove the source.
""",
)
EXEMPTIONS = Rule(
    "exemptions",
    Level.ADVISORY,
    """An exemption is invalid, unused, expired or about to expire, or the configuration has a mistake.

Why: This policy's settings hold the exemptions. One that no longer applies should not linger, and a mistyped
one should not be ignored in silence. To get an urgent change past a block: if the fault is already deployed, set
`deployed` to true. Otherwise add an entry with an `expires` date, or ask for a Pulumi policy exception. Under Pulumi
Cloud, an administrator applies either without publishing the pack again.

Example:
    {"exemptions": {"entries": [{"rule": "node-egress", "resource": "batch-*", "reason": "Uses a proxy."}]}}

Fix: Correct, renew or remove the entry.
""",
)
COVERAGE = Rule(
    "coverage",
    Level.ADVISORY,
    """This change creates or alters a cluster or nodes whose network, reservation or old state is out of view.

Why: Subnets that come from `getSubnets` or literal ids, and a reservation that is given by id, cannot be checked.
Without this one finding, such a preview would get the same green tick as one that was checked in full.

Example:
    {"coverage": "mandatory"}

Fix: Add the setting that the finding names, such as `awsLookup` in `external-resources`.
""",
)
UNDECIDED = Rule(
    "undecided",
    Level.DISABLED,
    """A check could not be made.

Why: A value that is unknown, or a resource outside the stack, never proves a fault. Turned on, this policy lists
those checks by cause, with what would settle each.

Example:
    {"undecided": "advisory"}

Fix: Do what the finding says: most often, add the other stack to `external-resources`.
""",
)
INTERNAL_ERROR = Rule(
    "internal-error",
    Level.ADVISORY,
    """A rule failed on a resource, and did not check it.

Why: A bug in one rule must hide nothing else, and must not pass for a clean result. The setting `traceback` prints
the whole error, which can quote a secret.

Example:
    {"internal-error": {"traceback": true}}

Fix: For a rule of your own, correct the line that the finding names. Otherwise report it to the pack's maintainers.
""",
    parameters={"traceback": False},
)
PACK_POLICIES = (EXTERNAL_RESOURCES, EXEMPTIONS, COVERAGE, UNDECIDED, INTERNAL_ERROR)

_MARKER = """Checks nothing. Leave its level alone: it tells the pack what "all" is set to.

Why: Pulumi applies "all" to every policy before the pack sees its configuration. The two markers start at different
levels, so they are at the same one only if "all" put them there.

Example:
    {"all": "advisory"}

Fix: Nothing to do.
"""
MARKERS = (Rule("all-marker", Level.DISABLED, _MARKER), Rule("all-marker-twin", Level.ADVISORY, _MARKER))

for _policy in (*PACK_POLICIES, *MARKERS):
    _policy.area = "pack"
