"""Advice for changes. Options such as ignoreChanges and deleteBeforeReplace do not reach a component's children."""

from __future__ import annotations

from ...model import Cluster, listed
from ...model.components import Component
from ...model.core import tokens as t
from ...rules import Fault
from ...rules.fault import Edit
from .advisers import Advice, advises
from .places import awsx_vpc_of, child_to_edit


def _changed_arguments(fault: Fault, component: Component) -> list[Edit]:
    names = (component.argument_for(fault.at.resource, it.path) for it in fault.places if it.target is fault.at)
    return [Edit(component, name) for name in dict.fromkeys(names) if name]


@advises("change-replacement", "change-create-conflict")
def _renamed_component(fault: Fault) -> Advice | None:
    component = Component.that_made(fault.at)
    if component is None or "give it the alias" not in fault.fix:
        return None
    fix = (
        f"if {component} was renamed or moved, give it an alias with its old name or parent, which its children inherit"
    )
    if fault.kind == "renamed":
        return Advice(f"{fix}. If not, keep the old one until the workloads have moved", [Edit(component)])
    edits = _changed_arguments(fault, component)
    undo = f"undo the change to its {listed(edit.path for edit in edits)}, or " if edits else ""
    fix += f". If not, {undo}remove the old resource in one update, and add this one in the next"
    return Advice(fix, [Edit(component), *edits])


@advises("change-create-conflict", "change-delete-in-use")
def _shifted_subnets(fault: Fault) -> Advice | None:
    """awsx works out every subnet's block from all of `subnetSpecs` and the number of zones."""
    if not (found := child_to_edit(fault, t.SUBNET)):
        return None
    vpc = found[1]
    fix = (
        f"keep the subnets of {vpc} where they are, by listing their present blocks in subnetSpecs[].cidrBlocks. "
        "Otherwise a change to subnetSpecs, subnetStrategy or numberOfAvailabilityZones moves them"
    )
    return Advice(fix, [Edit(vpc, "subnetSpecs[].cidrBlocks"), Edit(vpc, "numberOfAvailabilityZones")])


@advises("change-replacement", "change-create-conflict")
def _replaced_child(fault: Fault) -> Advice | None:
    component = Component.that_made(fault.at)
    is_for_an_option = any(option in fault.fix for option in ("ignoreChanges", "set deleteBeforeReplace", "import"))
    if component is None or not is_for_an_option:
        return None
    edits = _changed_arguments(fault, component)
    if fault.kind in ("route-left-in-table", "permission-still-held"):
        undo = f"remove the old entry in AWS just before the update, since {component} cannot adopt it"
        return Advice(undo, [Edit(component)])
    if fault.kind == "replaced":
        undo = f"undo the change to {listed(edit.path for edit in edits) or 'the arguments'} of {component}"
    else:  # the path is that of what is still held, and not of what changed
        undo = f"undo the change to {component}" + "".join(f", or give it another {edit.path}" for edit in edits)
    fix = f"{undo}. If you do want a new one, add it beside this one, and delete this one in a later update"
    return Advice(fix, edits or [Edit(component)])


@advises("change-cluster-subnets")
def _zones_of_the_control_plane(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.CLUSTER)):
        return None
    child, component = found
    vpc = awsx_vpc_of(list(child.stack.view(Cluster, child.resource).subnets))
    edits = [Edit(component, name) for name in ("privateSubnetIds", "publicSubnetIds", "subnetIds")]
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". The cluster's subnets are privateSubnetIds and publicSubnetIds of {component}, or its subnetIds"
    if vpc and fault.kind != "other-vpc":
        fix += f", and their zones come from numberOfAvailabilityZones of {vpc}"
        edits.append(Edit(vpc, "numberOfAvailabilityZones"))
    return Advice(fix, edits)
