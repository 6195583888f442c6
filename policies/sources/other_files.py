"""Says what a file seems to be when it is not a stack, and how to get one. No message quotes the file."""

from __future__ import annotations

import re
from typing import Any

from ..inputs import InputError

_WANTED = "the output of `pulumi stack export` or of `pulumi preview --json --show-sames`"
_EVENT_LOG = "Pulumi's event log, as `--event-log` and `pulumi up --json` write it"
_LEVELS = ("advisory", "mandatory", "remediate", "disabled")
_HEAD_BYTES = 4096

_SIGNATURES = {
    b"PK\x03\x04": "a zip archive, such as a binary Terraform plan",
    b"\x28\xb5\x2f\xfd": "compressed with zstd, and only gzip is read",
    b"BZh": "compressed with bzip2, and only gzip is read",
    b"\xfd7zXZ": "compressed with xz, and only gzip is read",
    b"\x1f\x8b": "compressed twice",
    b"%PDF": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\x7fELF": "a program",
    b"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
}
_TEXTS = {
    r'\A\s*\{\s*"(sequence|timestamp|\w+Event)"': _EVENT_LOG,
    r"^(Previewing|Updating|Refreshing|Destroying)\b.*\(": "the text that Pulumi prints without --json",
    r'\A[^{]*^(error|warning): (?s:.*)^\{\s*"': "a JSON document with Pulumi's messages before it (leave out `2>&1`)",
    r"\A[^{]*^error: ": "an error message from Pulumi",
    r"^runtime:": "a Pulumi.yaml or a PulumiPolicy.yaml",
    r"^(config|encryptionsalt|secretsprovider):": "a stack's settings file, Pulumi.<stack>.yaml",
    r"^(AWSTemplateFormatVersion|Resources):": "a CloudFormation template",
    r"^apiVersion:": "a Kubernetes manifest or an eksctl file",
    r'^(resource|module|provider) "|^terraform \{': "Terraform source code",
    r'^(import|from) .*pulumi|"github.com/pulumi/|^using Pulumi': "the source code of a Pulumi program",
    r"\A\s*<": "HTML or XML, such as the error page of a download",
}
_KEYS = {
    ("terraform_version", "lineage"): "a Terraform state",
    ("format_version", "planned_values"): "a Terraform plan",
    ("format_version", "terraform_version"): "a Terraform state",
    ("user.content_type",): "the `.attrs` file that a backend keeps beside a state file",
    ("resourcePlans",): "an update plan from `pulumi preview --save-plan`",
    ("manifest", "resources"): "only the `deployment` part of a stack export",
    ("sequence", "timestamp"): _EVENT_LOG,
    ("kind", "startTime", "result"): "an entry of a stack's update history",
    ("Resources",): "a CloudFormation template",
    ("apiVersion", "kind"): "a Kubernetes manifest",
    ("Statement",): "an IAM policy",
    ("runs", "version"): "a SARIF report",
    ("findings",): "a report that eksguard wrote",
    ("name", "runtime"): "a Pulumi project file",
    ("name", "dependencies"): "a package.json",
}


def refusal_of_bytes(data: bytes) -> InputError | None:
    """For a file that is not JSON. None if it looks like nothing known, as a damaged export does."""
    seems = next((what for signature, what in _SIGNATURES.items() if data.startswith(signature)), None)
    if data[257:262] == b"ustar":
        seems = "a tar archive"
    # The patterns are ASCII, so dropping the other bytes lets them match UTF-16 text too.
    text = re.sub(r"\x1b\[[\d;]*m", "", data[:_HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore"))
    seems = seems or next((what for pattern, what in _TEXTS.items() if re.search(pattern, text, re.M)), None)
    return _refusal(seems) if seems else None


def refusal_of_json(document: Any) -> InputError:
    if seems := _kind_of(document):
        return _refusal(seems)
    return InputError(f"it is not {_WANTED}")


def _refusal(seems: str) -> InputError:
    return InputError(f"it seems to be {seems}. It is not {_WANTED}")


def _kind_of(document: Any) -> str | None:
    if isinstance(document, list):
        first = document[0] if document and isinstance(document[0], dict) else {}
        if "urn" in first:
            return "only the list of resources from a stack export"
        return "the output of `pulumi stack ls --json`" if {"name", "current"} <= first.keys() else None
    if not isinstance(document, dict) or not document:
        return None
    if seems := next((what for keys, what in _KEYS.items() if all(key in document for key in keys)), None):
        return seems
    if _is_policy_configuration(document):
        return "a policy configuration, which goes after --config"
    if all(isinstance(value, dict) and "secret" in value for value in document.values()):
        return "the output of `pulumi config --json`"
    if type(document.get("version")) is not int and document.keys().isdisjoint(("checkpoint", "resources")):
        return "a list of named values, such as `pulumi stack output --json` prints"
    return None


def _is_policy_configuration(document: dict[str, Any]) -> bool:
    settings = (value.get("enforcementLevel") if isinstance(value, dict) else value for value in document.values())
    has_own_key = not document.keys().isdisjoint(("policies", "exceptions", "exemptions", "external-resources"))
    return has_own_key or any(setting in _LEVELS for setting in settings)
