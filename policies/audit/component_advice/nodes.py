"""Advice for faults in the roles, user data and images of nodes that a component made."""

from __future__ import annotations

from ...model import Fleet, listed
from ...model.components import Component
from ...model.core import tokens as t
from ...rules import Fault
from ...rules.fault import Edit
from .advisers import Advice, advises
from .places import child_to_edit, place


@advises("node-authorization")
def _not_admitted(fault: Fault) -> Advice | None:
    if not isinstance(fault.at, Fleet) or not (component := Component.that_made(cluster := fault.at.cluster.one())):
        return None
    if any(
        edit.target.resource.type in t.CONFIG_MAPS and not Component.that_made(edit.target) for edit in fault.places
    ):
        return None
    roles, entries = Edit(component, "instanceRoles"), Edit(component, "accessEntries")
    as_entry = "an entry of type EC2_LINUX for it to"
    if cluster.authentication_mode == "API":
        return Advice(
            f"add {as_entry} {place(entries)}. Under authenticationMode API, instanceRoles admits none", [entries]
        )
    fix = f"add the role to {place(roles)}, or, with an API authenticationMode, add {as_entry} accessEntries"
    return Advice(fix, [roles, entries])


@advises("node-authorization")
def _entry_without_policy(fault: Fault) -> Advice | None:
    found = child_to_edit(fault, t.ACCESS_ENTRY)
    if not found or fault.kind != "no-auto-node-policy":
        return None
    edit = Edit(found[1], "accessEntries[].accessPolicies")
    return Advice(f"add that policy, with the scope cluster, to {place(edit)}", [edit])


@advises("node-iam", "cluster-iam", "addon-identity")
def _role_of_the_component(fault: Fault) -> Advice | None:
    found = child_to_edit(fault, t.ROLE)
    if not found or found[0] is not fault.places[0].target:
        return None
    role, component = found
    argument = component.argument_for(role.resource, "") or ""
    fix = f"{fault.fix}".removesuffix(".") + f". {component} makes this role, so give it one of your own in {argument}"
    if argument == "instanceRole":
        fix += ", or attach the policy to the role in its instanceRoles output"
    return Advice(fix, [Edit(component, argument)])


@advises("userdata-bootstrap-missing")
def _user_data_replaces_bootstrap(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION)):
        return None
    component = found[1]
    if component.resource.type == t.EKS_MANAGED_COMPONENT:
        argument, extra = "userData", "nodeadmExtraOptions"  # AL2023's, which is the default
    else:
        argument, extra = component.node_argument("nodeUserDataOverride"), component.node_argument("nodeUserData")
    fix = (
        f"{argument} of {component} replaces all of the user data. Make it join the cluster, or remove it and give "
        f"your script in {extra}"
    )
    return Advice(fix, [Edit(component, argument), Edit(component, extra)])


@advises("userdata-encoding")
def _encoded_by_component(fault: Fault) -> Advice | None:
    found = child_to_edit(fault, t.LAUNCH_TEMPLATE)
    if not found or fault.kind != "encoded-twice":
        return None
    component = found[1]
    is_managed = component.resource.type == t.EKS_MANAGED_COMPONENT
    edit = Edit(component, "userData" if is_managed else component.node_argument("nodeUserDataOverride"))
    return Advice(f"give {place(edit)} as plain text, since the component encodes it", [edit])


@advises("userdata-bootstrap", "userdata-format", "userdata-shebang", "node-labels")
def _user_data_arguments(fault: Fault) -> Advice | None:
    """A self-managed group's user data is put together from several arguments."""
    if not (found := child_to_edit(fault, t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION, path="userData")):
        return None
    component = found[1]
    if fault.kind.endswith(("-label", "-taint")):
        names = [f"{fault.kind.rpartition('-')[2]}s", "kubeletExtraArgs"]
    elif component.resource.type == t.EKS_MANAGED_COMPONENT:
        names = ["userData", "nodeadmExtraOptions"]
    else:
        names = ["nodeUserData", "nodeUserDataOverride", "nodeadmExtraOptions"]
    edits = [Edit(component, component.node_argument(name)) for name in names]
    arguments = listed((edit.path for edit in edits), "or")
    return Advice(f"{f'{fault.fix}'.removesuffix('.')}. The argument is {arguments} of {component}", edits)


@advises("node-ami")
def _image_by_operating_system(fault: Fault) -> Advice | None:
    """Most programs set `operatingSystem`, from which the component works out `amiType`."""
    if not (found := child_to_edit(fault, t.NODE_GROUP, path="amiType")):
        return None
    component = found[1]
    system = Edit(component, "operatingSystem", "AL2023")
    if fault.kind == "retired-image":
        fix = f"set operatingSystem of {component} to AL2023 or Bottlerocket, or its amiType to one of theirs"
        return Advice(fix, [system, Edit(component, "amiType")])
    if fault.kind != "other-architecture" or (ami_type := fault.places[0].value) is None:
        return None
    fix = (
        f"set amiType of {component} to {ami_type}, or set operatingSystem in its place, which picks the image for "
        "its instanceTypes"
    )
    return Advice(fix, [Edit(component, "amiType", ami_type), system, Edit(component, "instanceTypes")])
