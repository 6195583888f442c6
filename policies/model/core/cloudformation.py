"""CloudFormation templates. Their Auto Scaling groups are read as if they were `autoscaling.Group` inputs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...graph import HIDDEN, PENDING, Graph, Props, Resource, Undecided, or_else
from . import safe_yaml, tokens

_GROUP_TYPE = "AWS::AutoScaling::AutoScalingGroup"
_RENAMED = {
    "VPCZoneIdentifier": "vpcZoneIdentifiers",
    "LaunchConfigurationName": "launchConfiguration",
    "ServiceLinkedRoleARN": "serviceLinkedRoleArn",
}
_TEMPLATE_KEYS = {"launchTemplateId": "id", "launchTemplateName": "name"}
_UNKNOWN_KEYS = ("vpcZoneIdentifiers", "tags", "minSize", "maxSize", "desiredCapacity")
_ROOT = "templateBody"
_TYPE_NAME = r"AWS::(\w+::\w+)\b(?!::)"
_HIDES_RESOURCES = "AWS::CloudFormation::(Stack|CustomResource)|AWS::Include|Custom::|::MODULE"


def wrapped_groups(graph: Graph, resource: Resource) -> list[Props]:
    """The Auto Scaling groups in a CloudFormation stack's template, with pulumi-aws's property names."""
    inputs = resource.inputs
    try:
        body = inputs.text(_ROOT)
    except Undecided:
        unknown = dict.fromkeys(("launchConfiguration", *_UNKNOWN_KEYS), PENDING)
        return [inputs.nested(_ROOT, unknown)] if _is_unread_group(graph, resource) else []
    if not body or _GROUP_TYPE not in body:
        return []
    sections = (template.get("Resources") for template in safe_yaml.load_all(body) if isinstance(template, dict))
    entries = (entry for section in sections if isinstance(section, dict) for entry in section.values())
    groups = (it for it in entries if isinstance(it, dict) and it.get("Type") == _GROUP_TYPE and "Condition" not in it)
    return [inputs.nested(_ROOT, _as_inputs(group.get("Properties"))) for group in groups]


def may_declare(graph: Graph, resource: Resource, names: Iterable[str]) -> bool:
    """The template may hold one of these types, such as `EC2::Route`. One that cannot be read may hold any."""
    body = or_else(lambda: resource.inputs.text(_ROOT), None)
    if body is None:
        return not _is_unread_group(graph, resource)
    return not set(re.findall(_TYPE_NAME, body)).isdisjoint(names) or re.search(_HIDES_RESOURCES, body) is not None


def _is_unread_group(graph: Graph, resource: Resource) -> bool:
    """The template is unknown, and computed from a launch configuration, as pulumi-eks's node groups are."""
    sources = {edge.type for edge in graph.edges(resource, _ROOT)}
    return tokens.LAUNCH_CONFIGURATION in sources and resource.inputs.is_pending(_ROOT)


def _as_inputs(properties: Any) -> object:
    inputs = _converted(properties)
    if isinstance(inputs, dict) and isinstance(template := inputs.get("launchTemplate"), dict):
        inputs["launchTemplate"] = {_TEMPLATE_KEYS.get(key, key): value for key, value in template.items()}
    return inputs


def _converted(value: Any) -> object:
    if isinstance(value, list):
        return [_converted(item) for item in value]
    if not isinstance(value, dict):
        return value
    if any(key == "Ref" or key.startswith("Fn::") for key in value):
        return HIDDEN
    return {_RENAMED.get(key) or key[:1].lower() + key[1:]: _converted(item) for key, item in value.items()}
