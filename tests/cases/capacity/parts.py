"""What the cases of this area share."""

GROUPS = ("template", "mixed")


def reserve(s, kind="CapacityReservation", name="reserved", **inputs):
    defaults = {
        "availabilityZone": "us-west-2a",
        "instanceType": "m6i.large",
        "instancePlatform": "Linux/UNIX",
        "instanceCount": 4,
    }
    return s.add(f"ec2.{kind}", name, **defaults | inputs)


def targeting(key, preference=None, field="capacityReservationId"):
    return {
        "capacityReservationSpecification": {
            "capacityReservationTarget": {field: key},
            "capacityReservationPreference": preference,
        }
    }


def own_target(group, reservations, preference):
    return group.set(
        **targeting([it.id for it in reservations], f"capacity-reservations-{preference}", "capacityReservationIds")
    )


def in_resource_group(s, reservation):
    group = s.add("resourcegroups.Group", "pool")
    s.add("resourcegroups.Resource", "member", groupArn=group["arn"], resourceArn=reservation["arn"])
    return targeting(group["arn"], field="capacityReservationResourceGroupArn")


def managed_in_zone_a(s, template, **inputs):
    return s.managed(template={"instanceType": "m6i.large"} | template, subnetIds=[s.private[0].id], **inputs)
