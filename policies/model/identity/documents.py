"""IAM policy documents: what one allows, and whom a role's trust policy admits."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ...graph import HIDDEN, Props, Undecided, any_of

ASSUME_ROLE = "sts:AssumeRole"
TAG_SESSION = "sts:TagSession"
WEB_IDENTITY = "sts:AssumeRoleWithWebIdentity"
SERVICE_ACCOUNT_PREFIX = "system:serviceaccount:"


def allowing(document: Props) -> Iterator[Props]:
    """The statements that do not deny."""
    return (statement for statement in document.blocks("Statement") if statement.text("Effect") != "Deny")


def principals(statement: Props, kind: str) -> list[str]:
    return ["*"] if statement.raw("Principal") == "*" else statement.block("Principal").texts(kind)


def matches_action(pattern: str, action: str) -> bool:
    return fnmatchcase(action.lower(), pattern.lower())


def _covers(statement: Props, action: str) -> bool:
    return statement.declares("NotAction") or any(matches_action(it, action) for it in statement.texts("Action"))


def allows(document: Props, action: str) -> bool:
    """Some statement allows the action, on whatever resources and conditions."""
    return any(_covers(statement, action) for statement in allowing(document))


class Trust:
    """A role's `assumeRolePolicy`. Conditions on a service are taken to hold."""

    def __init__(self, document: Props) -> None:
        if not document.declares("Statement"):
            raise Undecided(HIDDEN.doubt(f"assumeRolePolicy of {document.resource}"))
        self._statements = list(allowing(document))

    def lets(self, service: str, action: str = ASSUME_ROLE) -> bool:
        """The service, such as `eks.amazonaws.com`, may call the action."""

        def admits(statement: Props) -> bool:
            # China's principals add `.cn`.
            is_named = any(it == "*" or it.lower().startswith(service) for it in principals(statement, "Service"))
            return (is_named or "*" in principals(statement, "AWS")) and _covers(statement, action)

        return any_of(self._statements, admits)

    @property
    def has_web_identity(self) -> bool:
        """An OIDC provider's tokens can assume the role, as IRSA needs."""
        return any_of(self._statements, _is_for_web_identity)

    def refusal_of(self, service_account: str | None) -> str | None:
        """Why no statement admits the token of `namespace:name`, in words. With None, of any service account."""
        reasons = [_refusal(it, service_account) for it in self._statements if _is_for_web_identity(it)]
        return reasons[0] if reasons and all(reasons) else None


def _is_for_web_identity(statement: Props) -> bool:
    return _covers(statement, WEB_IDENTITY) and bool(principals(statement, "Federated"))


def _refusal(statement: Props, service_account: str | None) -> str | None:
    conditions: dict[tuple[str, str], list[str]] = {}
    for path, value in statement.settings("Condition"):
        if value is None:
            raise Undecided(statement.doubt_about("Condition", HIDDEN))
        operator, _, key = path.partition(".")
        conditions.setdefault((operator.removeprefix("ForAnyValue:"), key), []).append(value)
    reasons = (_unmet(operator, key, values, service_account) for (operator, key), values in conditions.items())
    return next(filter(None, reasons), None)


def _unmet(operator: str, key: str, values: list[str], service_account: str | None) -> str | None:
    if operator not in ("StringEquals", "StringLike") or any("${" in value for value in values):
        return None
    if key.startswith("https://"):
        return "has a condition key that starts with https://, which no token has"
    if key.endswith(":aud") and all(value.startswith(SERVICE_ACCOUNT_PREFIX) for value in values):
        return "names the service account under :aud, where it belongs under :sub"
    if not key.endswith(":sub"):
        return None
    if operator == "StringEquals" and all("*" in value for value in values):
        return "has a wildcard under StringEquals, where only StringLike expands one"
    if service_account is None:
        return None
    subject = SERVICE_ACCOUNT_PREFIX + service_account
    is_met = subject in values if operator == "StringEquals" else any(fnmatchcase(subject, it) for it in values)
    return None if is_met else f"has a :sub condition that leaves out {subject}"
