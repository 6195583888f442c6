"""Refreshes the table of AWS managed policies from the installed moto, so upgrade that first.

python -m tools.refresh_managed_policies
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from moto.iam.aws_managed_policies import aws_managed_policies_data

from policies.model.identity.documents import matches_action
from policies.model.identity.managed_policies import TABLE, Action, ManagedPolicy

_HEADER = """\
# AWS managed policies that are named for EKS or a CSI driver, or that allow an action that the rules ask about.
# Written by `python -m tools.refresh_managed_policies`.
# Source: AWS's ListPolicies, as recorded by moto (https://github.com/getmoto/moto, Apache-2.0).
# Columns: name, path, and which of those actions it allows.
"""


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _allows(statement: Mapping[str, Any], action: str) -> bool:
    patterns = _as_list(statement.get("Action") or statement["NotAction"])
    is_listed = any(matches_action(pattern, action) for pattern in patterns)
    return statement["Effect"] == "Allow" and is_listed == ("Action" in statement)


def table(policies: Mapping[str, Any]) -> str:
    rows = []
    for name, policy in sorted(policies.items()):
        statements, path = _as_list(policy["Document"]["Statement"]), policy["Path"]
        actions = [action for action in Action if any(_allows(statement, action) for statement in statements)]
        # Only AWS can attach a service-linked role's policy.
        if ManagedPolicy(name, path).is_for_eks or (actions and path != "/aws-service-role/"):
            rows.append(" ".join([name, path, *actions]) + "\n")
    return _HEADER + "".join(rows)


if __name__ == "__main__":
    TABLE.write_text(table(json.loads(aws_managed_policies_data)), encoding="utf-8")
