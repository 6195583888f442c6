"""Clusters and node groups that are updated in place: their settings before and after."""

from __future__ import annotations

from typing import NamedTuple

from ...graph import Candidates, Match, Resource, any_of, known, or_else
from ..core import tokens
from ..core.entity import once
from ..eks.cluster import Cluster
from ..eks.version import Version, today
from ..network.subnet import Subnet
from ..network.zone import Zone
from .changed import Changed
from .inputs import value_at
from .plan import Plan, id_of

SUBNET_IDS = "vpcConfig.subnetIds"


class Step(NamedTuple):
    """One setting's value in AWS, as the state has it, and the other value that the program asks for."""

    old: str
    new: str
    doubt: str = ""
    """Why AWS may not be asked to make just this step. Empty where it is."""


class Update(Changed):
    """A resource that is deployed, and that this change does not replace."""

    def is_concerned(self) -> bool:
        return self.exists and or_else(lambda: self._old, True) is not None

    @once
    def _old(self) -> Resource | None:
        old = Plan.of(self.stack).earlier(self.resource)
        return old if old and old.exists else None

    @property
    def old(self) -> Resource:
        return self._old or self.resource

    @property
    def interruption(self) -> str:
        return "an earlier update of it did not finish, so the state may be wrong" if self.old.is_interrupted else ""

    def step(self, path: str, unrecorded: str | None = None) -> Step | None:
        """None where the program leaves the setting alone. `unrecorded` is its likely value in a state without it."""
        keys = tuple(path.split("."))
        if self.resource.ignores(path) or (new := self.props.at(keys).text(keys[-1])) is None:
            return None
        asked, recorded = (side.at(keys).text(keys[-1]) for side in (self.old.inputs, self.old.outputs))
        if (old := recorded or asked or unrecorded) is None or old == new:
            return None
        if asked == new:
            return Step(old, new, "it was changed outside this program, which still has the earlier value")
        return Step(old, new, self.interruption if recorded or asked else "the state does not record the old value")


class VersionStep(NamedTuple):
    """A change of Kubernetes version, from what the state records to what the program asks for."""

    old: Version
    new: Version
    doubt: str

    @property
    def size(self) -> int:
        """In minor versions. Negative for a step back."""
        return self.old.behind(self.new)


class NodeGroupUpdate(Update):
    """A managed node group that is updated in place."""

    TYPES = (tokens.NODE_GROUP,)

    @property
    def version_step(self) -> VersionStep | None:
        return _between_versions(self.step("version"))


class ClusterUpdate(Update):
    """A cluster that is updated in place."""

    TYPES = (tokens.CLUSTER,)

    @property
    def version_step(self) -> VersionStep | None:
        step = _between_versions(self.step("version"))
        if step and not step.doubt and step.size > 1 and self._may_have_been_upgraded_to_near(step):
            return step._replace(doubt=f"support for {step.old} has ended, so EKS may have upgraded it by itself")
        return step

    def _may_have_been_upgraded_to_near(self, step: VersionStep) -> bool:
        """The state is from before EKS stopped supporting each version that would make the step too long."""
        is_standard = or_else(lambda: value_at(self.old.inputs, "upgradePolicy.supportType"), None) == "STANDARD"
        too_old = step.new._replace(number=(step.new.number[0], step.new.number[1] - 2))
        if (support := too_old.support) is None or not self.old.recorded_on:
            return False
        ended = support.standard_ends if is_standard else support.extended_ends
        return self.old.recorded_on < ended.isoformat() <= today().isoformat()

    @once
    def changes_subnets(self) -> bool:
        if self.resource.ignores(SUBNET_IDS):
            return False
        old = value_at(self.old.inputs, SUBNET_IDS)
        return or_else(lambda: value_at(self.props, SUBNET_IDS), None) != old

    @once
    def _new_subnets(self) -> Candidates[Subnet]:
        subnets = self.stack.view(Cluster, self.resource).subnets
        # Beside known ids, an unknown one is a single subnet's, and that of a deployed subnet would be known.
        return subnets.narrowed(lambda subnet: not subnet.exists) if subnets.sure else subnets

    @once
    def _old_cluster(self) -> Cluster:
        return Plan.of(self.stack).before.view(Cluster, self.old)

    @once
    def old_zones(self) -> list[Zone]:
        return sorted({subnet.zone for subnet in self._old_cluster.subnets.exactly()}, key=str)

    def subnets_in_new_zones(self) -> Match[Subnet, Zone] | None:
        zones = self.old_zones
        return self._new_subnets.where(lambda subnet: None if any_of(zones, subnet.zone.same_as) else subnet.zone)

    def lost_zones(self) -> list[Zone]:
        zones = {subnet.zone for subnet in self._new_subnets.at_most()}
        return [zone for zone in self.old_zones if not any_of(zones, zone.same_as)]

    def subnets_in_another_vpc(self) -> Match[Subnet, bool] | None:
        plan = Plan.of(self.stack)
        old_ids = {id_of(it.resource) or it.resource.name for it in self._old_cluster.vpc.sure}

        def is_elsewhere(subnet: Subnet) -> bool:
            vpc = subnet.vpc.one().resource
            return (id_of(vpc) or vpc.name) not in old_ids if vpc.exists else plan.is_certainly_created(vpc)

        answers = dict(known(self._new_subnets, is_elsewhere)) if old_ids else {}
        return or_else(lambda: self._new_subnets.certainly(answers.get), None)


def _between_versions(step: Step | None) -> VersionStep | None:
    return VersionStep(Version.parse(step.old), Version.parse(step.new), step.doubt) if step else None
