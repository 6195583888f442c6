from ..case import PASS, WARN, cases_of

case = cases_of("node-perpetual-diff")


@case(WARN, version=["$Latest", "$Default"])
def named_version(s, version):
    s.managed(template={}).inputs["launchTemplate"]["version"] = version


@case(WARN)
def refresh_that_never_starts(s):
    s.nodes().set(instanceRefresh={"strategy": "Rolling"}).inputs["launchTemplate"]["version"] = "$Latest"


@case(WARN)
def tag_on_a_managed_group(s):
    s.add("autoscaling.Tag", "team", autoscalingGroupName=s.nodes()["name"], tag={"key": "team", "value": "a"})


@case(PASS)
def settled(s):
    s.nodes().inputs["launchTemplate"]["version"] = "$Latest"
    group = s.managed("managed", template={})
    group.inputs["launchTemplate"]["version"], group.state["ignoreChanges"] = "$Latest", ["launchTemplate"]
    s.add("autoscaling.Tag", "team", autoscalingGroupName="eks-managed-01", tag={"key": "team", "value": "a"})
