"""What the cases of this area share."""

GROUPS = ("template", "mixed", "configuration")


ELB, INTERNAL = "kubernetes.io/role/elb", "kubernetes.io/role/internal-elb"


def tag(key, value="owned", propagate=True):
    return {"key": key, "value": value, "propagateAtLaunch": propagate}


def add_tags(resources, tags):
    for resource in resources:
        resource.set(tags=resource.inputs.get("tags", {}) | tags)
