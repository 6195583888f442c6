"""Gives each fault its level, and sets aside those that are exempt."""

from __future__ import annotations

from functools import partial

from ..config import EXEMPTIONS, Config, Exemption
from ..config.exemptions import TAG_PREFIX
from ..graph import Resource, or_else
from ..model import Tags
from ..rules import Level, Rule
from .checks import Raised
from .components import in_users_terms
from .result import Exempted, Finding, Remedy, Site, printable, sentence


class Ledger:
    def __init__(self, config: Config, stack_name: str) -> None:
        self._config, self._stack_name = config, stack_name
        self._exemptions = config.exemptions_for(stack_name)
        self._used: set[Exemption] = set()
        self._findings: dict[tuple[str, str, str], Finding] = {}
        self._exempt: dict[tuple[str, str, str], Exempted] = {}

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._findings.values(), key=_order)

    @property
    def exempt(self) -> list[Exempted]:
        return sorted(self._exempt.values(), key=lambda exempted: _order(exempted.finding))

    def add(self, raised: Raised) -> None:
        rule, fault = raised.rule, in_users_terms(raised.rule, raised.fault)
        finding = self._finding(rule, raised.at, fault.cause, fault.effect, fault.fix)._replace(
            fault=printable(raised.fault.id),
            path=printable(fault.path),
            remedies=tuple(Remedy(Site.of(it.target.resource), it.path, it.value) for it in fault.places),
            is_certain=fault.certain,
            is_deployed=raised.is_deployed,
            note=raised.note,
        )
        if raised.is_tolerated or not fault.certain:
            finding = finding._replace(level=Level.ADVISORY)
        self._enter(rule, raised.at, finding)

    def tell(self, rule: Rule, at: Resource, cause: str, effect: str, fix: str, note: str = "") -> None:
        """A finding of one of the policies that judge no resource. Where that policy is disabled, it is advisory."""
        self._enter(rule, at, self._finding(rule, at, cause, effect, fix)._replace(note=note))

    def _finding(self, rule: Rule, at: Resource, cause: str, effect: str, fix: str) -> Finding:
        level = Level.MANDATORY if self._config.blocks(rule) else Level.ADVISORY
        fix = printable(fix).removesuffix(".") + "."
        return Finding(Site.of(at), rule.name, level, sentence(cause), sentence(effect), fix)

    def _enter(self, rule: Rule, at: Resource, finding: Finding) -> None:
        # Several groups that share a template meet one fault in it.
        identity = (rule.name, at.urn, finding.cause)
        if reason := self.excuse(rule, at):
            self._exempt[identity] = Exempted(finding, reason)
            return
        if finding.blocks or identity not in self._findings:
            self._findings[identity] = finding
        if rule is not EXEMPTIONS and self._config.level(EXEMPTIONS) is not Level.DISABLED:
            for expired in self._exemptions.covering(rule.name, at.urn, at.name):
                cause = f"{expired} expired on {expired.expires}"
                self.tell(EXEMPTIONS, at, cause, "The finding counts again", "mend the fault, or renew the exemption")

    def excuse(self, rule: Rule, at: Resource) -> str | None:
        """The reason for which the resource is exempt from the rule."""
        entries = self._exemptions.covering(rule.name, at.urn, at.name) if self._exemptions.entries else []
        self._used.update(entries)
        reason = next((entry.reason for entry in entries if not entry.is_expired), None)
        if reason is None and self._config.exemptions.allow_tags:
            tags = Tags(Tags.from_pairs(at.inputs.blocks("tags")), Tags.declared(at))
            reason = or_else(partial(tags.value, TAG_PREFIX + rule.name), None)
        return printable(reason) if reason and reason.strip() else None

    def unused_exemptions(self) -> list[Exemption]:
        catalog, level = self._config.catalog, self._config.level
        named = (entry for entry in self._exemptions.entries if entry.names(self._stack_name))
        return [
            entry for entry in named if entry not in self._used and level(catalog[entry.rule]) is not Level.DISABLED
        ]


def _order(finding: Finding) -> tuple[str, str, str]:
    return finding.site.urn, finding.rule, finding.cause
