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


def severity_of(rule: Rule) -> Severity:
    return _SEVERITIES[rule.level]


def as_policy(rule: Rule) -> Policy:
    """A rule that can report on a resource alone is a resource policy. It still has its say on the whole stack."""
    documentation, schema = rule.documentation, schema_of(rule)
    policy_class = ResourceRule if any(check.is_local for check in rule.checks) else StackRule
    return policy_class(
        rule.name,
        documentation.summary,
        enforcement_level=EnforcementLevel(rule.level.value),
        config_schema=PolicyConfigSchema(schema) if schema else None,
        severity=severity_of(rule),
        tags=[rule.area],
        remediation_steps=documentation.fix or None,
    )
