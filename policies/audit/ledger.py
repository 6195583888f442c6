"""Turns faults into findings at their configured levels, and sets aside those that are exempt."""

from __future__ import annotations

from functools import partial

from ..config import EXEMPTIONS, Config, Exemption
from ..config.exemptions import TAG_PREFIX
from ..graph import Resource, or_else
from ..model import Stack, Tags
from ..rules import Edit, Level, Rule
from ..rules.fault import is_part_of
from .checks import Raised
from .components import in_users_terms
from .result import Exempted, Finding, Remedy, Site, printable, sentence

_DAYS_OF_NOTICE = 14


class Ledger:
    def __init__(self, config: Config, stack_name: str, organization: str = "", model: Stack | None = None) -> None:
        self._config, self._model, self._stack_name = config, model or Stack([]), stack_name
        self._exemptions = config.exemptions_for(stack_name, organization)
        self._used: set[Exemption] = set()
        self._findings: dict[tuple[object, ...], Finding] = {}
        self._exempt: dict[tuple[object, ...], Exempted] = {}

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._findings.values(), key=_order)

    @property
    def exempt(self) -> list[Exempted]:
        return sorted(self._exempt.values(), key=lambda exempted: _order(exempted.finding))

    def add(self, raised: Raised) -> None:
        rule = raised.rule
        fault = raised.fault if raised.is_worded else in_users_terms(rule, raised.fault)
        may_block = fault.certain and not raised.is_tolerated
        finding = self._finding(rule, raised.at, fault.cause, fault.effect, fault.fix, may_block)._replace(
            fault=printable(raised.fault.id),
            path=printable(fault.path),
            remedies=tuple(map(self._remedy, fault.places)),
            is_certain=fault.certain,
            is_deployed=raised.is_deployed,
            note=raised.note,
        )
        self._enter(rule, raised.at, finding, raised.fault.at.resource)

    def tell(
        self, rule: Rule, at: Resource, cause: str, effect: str, fix: str, note: str = "", *, may_block: bool = True
    ) -> None:
        """A finding of one of the policies that judge no resource. Where that policy is disabled, it is advisory."""
        self._enter(rule, at, self._finding(rule, at, cause, effect, fix, may_block)._replace(note=note), at)

    def _finding(self, rule: Rule, at: Resource, cause: str, effect: str, fix: str, may_block: bool) -> Finding:
        level = Level.MANDATORY if may_block and self._config.blocks(rule) else Level.ADVISORY
        fix = printable(fix).removesuffix(".") + "."
        return Finding(self._site(at), rule.name, level, sentence(cause), sentence(effect), fix)

    def _remedy(self, edit: Edit) -> Remedy:
        resource, value = edit.target.resource, edit.value
        # What no program declares is named by its id, which may be secret.
        is_undeclared = resource.is_stub or resource.is_observed
        site = Site("", resource.type, printable(resource.name), "") if is_undeclared else self._site(resource)
        return Remedy(
            site, printable(edit.path), value if value is None or type(value) in (bool, int) else printable(f"{value}")
        )

    def _site(self, resource: Resource) -> Site:
        """A component's children are declared in its plug-in, so their position is that of the user's own call."""
        packaged = [it for it in self._components_around(resource) if it.type.startswith(("awsx:", "eks:"))]
        return Site.of(resource)._replace(position=(packaged or [resource])[-1].position)

    def _components_around(self, resource: Resource) -> list[Resource]:
        return [it for it in self._model.graph.ancestors(resource) if not it.type.startswith(("aws:", "pulumi:"))]

    def _enter(self, rule: Rule, at: Resource, finding: Finding, faulty: Resource) -> None:
        if reason := self.excuse(rule, at, finding.fault):
            self._exempt[rule, at, finding.cause] = Exempted(finding, reason)
        else:
            # Several groups that share a template, or a VPC in another stack, meet one fault in it.
            key = (rule, faulty, finding.cause)
            if key not in self._findings or (finding.blocks and not self._findings[key].blocks):
                self._findings[key] = finding
        if rule is not EXEMPTIONS and self._config.is_on(EXEMPTIONS):
            self._tell_expiry(self._covering(rule, at, finding.fault), at, is_exempt=bool(reason))

    def _tell_expiry(self, entries: list[Exemption], at: Resource, *, is_exempt: bool) -> None:
        fix = "mend the fault, or renew the exemption"
        if not is_exempt:
            for entry in entries:
                self.tell(EXEMPTIONS, at, f"{entry} expired on {entry.expires}", "The finding counts again", fix)
        elif entries and all(it.days_left is not None and it.days_left <= _DAYS_OF_NOTICE for it in entries):
            last = max(entries, key=lambda it: it.days_left or 0)
            if not last.is_expired:
                cause = f"{last} expires on {last.expires}"
                self.tell(EXEMPTIONS, at, cause, "After that day the finding counts again", fix, may_block=False)

    def _covering(self, rule: Rule, at: Resource, fault: str | None) -> list[Exemption]:
        if rule.name not in self._exemptions.rules:
            return []
        names = (name for it in (at, *self._components_around(at)) for name in (it.urn, it.name))
        return [
            it
            for it in self._exemptions.covering(rule.name, names)
            if fault is None or not it.fault or is_part_of(fault, it.fault)
        ]

    def excuse(self, rule: Rule, at: Resource, fault: str | None = None) -> str | None:
        """The reason for which a fault is exempt. With no `fault`, any entry for the rule and the resource counts."""
        entries = self._covering(rule, at, fault)
        self._used.update(entries)
        reason = next((entry.reason for entry in entries if not entry.is_expired), None)
        reason = reason or self._config.exceptions.get((rule.name, at.urn))
        if reason is None and self._config.exemptions.allow_tags:
            tags = Tags(Tags.from_pairs(at.inputs.blocks("tags")), Tags.declared(at))
            reason = or_else(partial(tags.value, TAG_PREFIX + rule.name), None)
        return printable(reason) if reason and reason.strip() else None

    def may_excuse_by_component(self, rule: Rule, at: Resource) -> bool:
        """A resource that is judged alone does not show the names of the components around it."""
        return "$" in at.urn.split("::")[2] and rule.name in self._exemptions.rules

    def unused_exemptions(self) -> list[Exemption]:
        catalog = self._config.catalog
        named = (entry for entry in self._exemptions.entries if entry.is_only_for(self._stack_name))
        return [entry for entry in named if entry not in self._used and self._config.is_on(catalog[entry.rule])]


def _order(finding: Finding) -> tuple[str, str, str]:
    return finding.site.urn, finding.rule, finding.cause
