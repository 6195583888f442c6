"""Resources that the model does not read, and that add to a network."""

from policies.testing.program import Lookup, encoded

MAKERS = ["native", "cloudcontrol", "template", "nested", "url"]


CODE = ["command", "function", "userdata", "dynamic"]


SOURCES = ["aws-native:ec2:Subnet", "cloudformation.Stack", "command:local:Command", "pulumi-python:dynamic:Resource"]


def unread(s, maker, name, target):
    """The equivalent of CloudFormation's AWS::EC2::`name`, handed the id of `target`."""
    handed = {"parameters": {"Target": target.id}}
    token, inputs = {
        "native": (f"aws-native:ec2:{name.replace('VPC', 'Vpc')}", {"targetId": target.id}),
        "cloudcontrol": ("cloudcontrol.Resource", {"typeName": f"AWS::EC2::{name}", "desiredState": target.id}),
        "template": (
            "cloudformation.Stack",
            {"templateBody": f"Resources: {{It: {{Type: AWS::EC2::{name}}}}}"} | handed,
        ),
        "nested": ("cloudformation.Stack", {"templateBody": "Resources: {It: {Type: Custom::Part}}"} | handed),
        "url": ("cloudformation.Stack", {"templateUrl": "https://example.com/parts.yaml"} | handed),
        "command": ("command:local:Command", {"create": f"./add-route {target.id}"}),
        "function": ("lambda.Function", {"environment": {"variables": {"TARGET": target.id}}}),
        "userdata": ("ec2.LaunchTemplate", {"userData": encoded(f"#!/bin/sh\n/opt/add-route {target.id}\n")}),
        "dynamic": ("pulumi-nodejs:dynamic:Resource", {"target": target.id}),
    }[maker]
    return s.add(token, maker, **inputs)


def terraform_module(s, handed, **children):
    """A Terraform module that is given the id of `handed`. Each keyword is a child's type, with its inputs."""
    module = s.add("egress:index:Module", "egress", target_id=handed.id)
    for name, inputs in children.items():
        # Terraform's plan has no edges.
        plain = {key: Lookup(value) for key, value in inputs.items()}
        s.add(f"egress:tf:{name}", f"module.egress.{name}.this", **plain).under(module)
    return module


def id_from(s, token, value):
    source = s.add(token, "source")
    source.recorded["id"] = value
    return source.id
