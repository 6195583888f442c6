"""The two ways in which a change is judged. Each gives only what the change rules, or a crash, report."""

from policies.audit import Subject, audit
from policies.config import Config
from policies.sources.gather import Sources
from policies.sources.places import Places
from policies.sources.state import read_stack
from policies.testing.runner import preview

from ...catalog import CATALOG


def of_change_rules(findings):
    return [it for it in findings if it.rule.startswith(("change-", "internal-error", "external-resources"))]


def in_view(others, folder):
    for other in others:
        (folder / f"{other.project}.json").write_text(other.export())
    return {"external-resources": {"stackExports": [str(folder / f"{other.project}.json") for other in others]}}


def by_the_pack(change, others, folder):
    return of_change_rules(preview(change.as_sent_to_a_pack(), in_view(others, folder), before=change.old))


def result_of(resources, before, config=None, finish=lambda model, result: result):
    subject = Subject(resources, "file", old_state=lambda: before, is_preview=True)
    return audit(subject, Config.from_document(CATALOG, config or {}), Sources(Places.of_engine), finish)


def by_the_command(change, others, folder):
    return of_change_rules(result_of(*read_stack(change.preview_json(), "file"), in_view(others, folder)).findings)
