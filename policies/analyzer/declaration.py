"""The rules, as the policies that Pulumi and its console know."""

from __future__ import annotations

from pulumi_policy import (
    EnforcementLevel,
    Policy,
    PolicyConfigSchema,
    ResourceValidationPolicy,
    Severity,
    StackValidationPolicy,
)

from ..config import schema_of
from ..rules import Level, Rule

_SEVERITIES = {
    Level.MANDATORY: Severity.HIGH,
    Level.REMEDIATE: Severity.HIGH,
    Level.ADVISORY: Severity.MEDIUM,
    Level.DISABLED: Severity.LOW,
}


# The analyzer runs all rules on one model, so neither class has a `validate` of its own.
class ResourceRule(ResourceValidationPolicy):
    pass


class StackRule(StackValidationPolicy):
    pass


def severity_of(rule: Rule, *, is_certain: bool = True) -> Severity:
    """A mere warning from a blocking rule is no more severe than an advisory rule's finding."""
    severity = _SEVERITIES[rule.level]
    return Severity.MEDIUM if severity is Severity.HIGH and not is_certain else severity


def is_resource_policy(rule: Rule) -> bool:
    """It can judge a resource alone. Such a rule still runs on the whole stack as well."""
    return any(check.is_local for check in rule.checks)


def as_policy(rule: Rule) -> Policy:
    documentation, schema = rule.documentation, schema_of(rule)
    policy_class = ResourceRule if is_resource_policy(rule) else StackRule
    return policy_class(
        rule.name,
        documentation.summary,
        enforcement_level=EnforcementLevel(rule.level.value),
        config_schema=PolicyConfigSchema(schema) if schema else None,
        severity=severity_of(rule),
        tags=[rule.area],
        remediation_steps=documentation.fix or None,
    )
