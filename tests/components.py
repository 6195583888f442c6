"""Makes the children of awsx 3 and pulumi-eks 4 with the names, parents, edges and unknowns that those give them."""

from types import SimpleNamespace

from policies.testing.program import Lookup, Program, computed, encoded
from policies.testing.shop import ANYWHERE, NODE_POLICIES, mime, trusting

_ROLE_TAGS = {"Public": "kubernetes.io/role/elb", "Private": "kubernetes.io/role/internal-elb"}
_EVERYTHING = {"protocol": "-1", "fromPort": 0, "toPort": 0}


def without_edges(value, cluster):
    """What a node group component reads from its cluster: unknown until that exists, and with no edge to it."""
    return Lookup(computed(value, cluster.resource))


class Components(Program):
    def urn(self, resource):
        types, ancestor = [resource.type], resource.parent
        while ancestor:
            types.insert(0, ancestor.type)
            ancestor = ancestor.parent
        return f"urn:pulumi:{self.stack}::{self.project}::{'$'.join(types)}::{resource.logical_name}"

    def component(self, token, name):
        component = self.add(token, name)
        component.recorded = {"id": name}  # so that a value can have an edge to it
        return component

    def vpc(self, name="net", *, tiers=("Public", "Private"), zones="ab", nat=True, base="10.0", tags=None, **inputs):
        """`awsx.ec2.Vpc`. `output(value, *children)` gives a value the edges that one of its outputs has."""
        component = self.component("awsx:ec2:Vpc", name)
        defaults = {"cidrBlock": f"{base}.0.0/16", "enableDnsHostnames": True}
        vpc = self.add("ec2.Vpc", name, **defaults | inputs).under(component)
        gateway = self.add("ec2.InternetGateway", name, vpcId=vpc.id).under(vpc)
        made = SimpleNamespace(component=component, vpc=vpc, gateway=gateway, nats=[], tables={}, subnets={})
        for number, zone in enumerate(zones, 1):
            for place, tier in enumerate(tiers):
                child = f"{name}-{tier.lower()}-{number}"
                role = {_ROLE_TAGS[tier]: "1"} if tier in _ROLE_TAGS else {}
                subnet = self.add(
                    "ec2.Subnet",
                    child,
                    vpcId=vpc.id,
                    availabilityZone=f"us-west-2{zone}",
                    cidrBlock=f"{base}.{64 * number + 16 * place}.0/20",
                    mapPublicIpOnLaunch=tier == "Public",
                    tags={"SubnetType": tier} | (role if tags is None else tags.get(tier, {})),
                ).under(vpc)
                table = self.add("ec2.RouteTable", child, vpcId=vpc.id, tags={"SubnetType": tier}).under(subnet)
                self.add("ec2.RouteTableAssociation", child, subnetId=subnet.id, routeTableId=table.id).under(table)
                made.subnets.setdefault(tier, []).append(subnet)
                made.tables.setdefault(tier, []).append(table)
                if tier == "Public" and nat:
                    address = self.add("ec2.Eip", f"{name}-{number}").under(subnet)
                    made.nats.append(
                        self.add("ec2.NatGateway", f"{name}-{number}", subnetId=subnet.id, allocationId=address.id)
                    )
                    made.nats[-1].under(subnet)
                if tier == "Public" or (tier == "Private" and nat):
                    target = {"gatewayId": gateway.id} if tier == "Public" else {"natGatewayId": made.nats[-1].id}
                    route = self.add("ec2.Route", child, routeTableId=table.id, destinationCidrBlock=ANYWHERE, **target)
                    route.under(table)
        everywhere = [component, vpc, *(subnet for tier in made.subnets.values() for subnet in tier)]
        made.output = lambda value, *children: computed(value, *everywhere, *children)
        made.ids = lambda *tiers: made.output([subnet.id for tier in tiers for subnet in made.subnets[tier]])
        made.table_id = lambda table: made.output(table.id, *(it for tier in made.tables.values() for it in tier))
        made.id = made.output(vpc.id)
        return made

    def node_role(self, name="node", policies=NODE_POLICIES, parent=None):
        role = self.add("iam.Role", f"{name}-role" if parent else name, assumeRolePolicy=trusting("ec2.amazonaws.com"))
        role.parent = parent
        for number, policy in enumerate(policies):
            arn = f"arn:aws:iam::aws:policy/{policy}"
            self.add("iam.RolePolicyAttachment", f"{name}-{number}", role=role["name"], policyArn=arn).parent = parent
        return role

    def profile(self, role, name="node"):
        return self.add("iam.InstanceProfile", name, role=role["name"])

    def cluster(self, vpc, name="shop", *, tiers=("Public", "Private"), auto_mode=False, network=None, **inputs):
        """`eks.Cluster` with `skipDefaultNodeGroup`. `network` holds more settings of its `vpcConfig`."""
        component = self.component("eks:index:Cluster", name)
        made = SimpleNamespace(component=component, vpc=vpc, tiers=tiers, name=name)
        config = {"subnetIds": vpc.ids(*tiers)} | (network or {})
        if auto_mode:
            holder = self.component("eks:index:ServiceRole", f"{name}-nodeRole").under(component)
            policies = ("AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly")
            role = self.node_role(f"{name}-nodeRole", policies, holder)
            settings = {
                "computeConfig": {"enabled": True, "nodeRoleArn": role["arn"], "nodePools": ["general-purpose"]},
                "storageConfig": {"blockStorage": {"enabled": True}},
                "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": True}, "ipFamily": "ipv4"},
            }
            inputs |= {key: computed(value, role) for key, value in settings.items()}
            inputs["bootstrapSelfManagedAddons"] = False
        else:
            made.group = self.add("ec2.SecurityGroup", f"{name}-eksClusterSecurityGroup", vpcId=vpc.id).under(component)
            self._rule(component, "ClusterInternetEgress", made.group.id, "egress", cidrBlocks=[ANYWHERE])
            config["securityGroupIds"] = [made.group.id]
        defaults = {"version": "1.33", "accessConfig": {"authenticationMode": "API"}, "vpcConfig": config}
        made.resource = self.add("eks.Cluster", f"{name}-eksCluster", **defaults | inputs).under(component)
        return made

    def admit(self, cluster, role, key="node", **inputs):
        """An entry of the cluster's `accessEntries`."""
        entry = {"clusterName": cluster.resource["name"], "principalArn": role["arn"], "type": "EC2_LINUX"}
        return self.add("eks.AccessEntry", f"{cluster.name}-{key}", **entry | inputs).under(cluster.component)

    def aws_auth(self, cluster, *roles):
        """The ConfigMap that the cluster makes from `instanceRoles`."""
        rows = "".join(f"- rolearn: {role['arn']}\n  groups: [system:bootstrappers, system:nodes]\n" for role in roles)
        self.add(
            "kubernetes:core/v1:ConfigMap",
            f"{cluster.name}-nodeAccess",
            metadata={"name": "aws-auth", "namespace": "kube-system"},
            data={"mapRoles": rows or "[]"},
        ).under(cluster.component)

    def managed_group(self, cluster, role, name="workers", *, subnets=None, template=None, **inputs):
        """`eks.ManagedNodeGroup`. `template` holds the inputs of the launch template that it makes, if any."""
        component = self.component("eks:index:ManagedNodeGroup", name)
        defaults = {
            "clusterName": without_edges(cluster.resource["name"], cluster),
            "subnetIds": subnets or without_edges(cluster.vpc.ids(*cluster.tiers), cluster),
            "nodeRoleArn": role["arn"],
            "scalingConfig": {"desiredSize": 2, "minSize": 1, "maxSize": 2},
        }
        if template is not None:
            made = self.add("ec2.LaunchTemplate", f"{name}-launchTemplate", **template).under(component)
            defaults["launchTemplate"] = {"id": made.id, "version": made["latestVersion"]}
        elif "launchTemplate" not in inputs:
            defaults["version"] = without_edges(cluster.resource["version"], cluster)
        return self.add("eks.NodeGroup", name, **defaults | inputs).under(component)

    def node_group(self, cluster, profile, name="workers", *, subnets=None, public_ip=True, template=None, **inputs):
        """`eks.NodeGroupV2`, or with no profile the cluster's default node group."""
        if profile:
            component = self.component("eks:index:NodeGroupV2", name)
        else:
            component, name = cluster.component, cluster.name
            holder = self.component("eks:index:ServiceRole", f"{name}-instanceRole").under(component)
            role = self.node_role(f"{name}-instanceRole", parent=holder)
            profile = self.profile(role, f"{name}-instanceProfile").under(component)
            self.admit(cluster, role, "defaultNodeGroupInstanceRole")

        def from_cluster(value):
            if component is not cluster.component:
                return without_edges(value, cluster)
            return cluster.vpc.output(Lookup(value), cluster.resource)

        tag = f"kubernetes.io/cluster/{cluster.resource['name']}"
        vpc_id, control_plane = from_cluster(cluster.vpc.vpc.id), from_cluster(cluster.group.id)
        group = self.add("ec2.SecurityGroup", f"{name}-nodeSecurityGroup", vpcId=vpc_id).under(component)
        if component is cluster.component:
            control_plane = cluster.group.id
        self._rule(component, "NodeIngress", group.id, "ingress", sourceSecurityGroupId=group.id)
        self._rule(component, "NodeInternetEgress", group.id, "egress", cidrBlocks=[ANYWHERE])
        self._rule(component, "NodeClusterIngress", group.id, "ingress", sourceSecurityGroupId=control_plane)
        self._rule(component, "ClusterIngress", control_plane, "ingress", sourceSecurityGroupId=group.id)
        config = (
            f"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n"
            f"    name: {cluster.resource['name']}\n    apiServerEndpoint: {cluster.resource['endpoint']}\n"
            "    certificateAuthority: Y2E=\n    cidr: 172.20.0.0/16\n"
        )
        settings = {
            "imageId": from_cluster("ami-0abc"),
            "instanceType": "t3.medium",
            "iamInstanceProfile": {"name": from_cluster(profile["name"])},
            "networkInterfaces": [{"associatePublicIpAddress": str(public_ip).lower(), "securityGroups": [group.id]}],
            "userData": from_cluster(encoded(mime(("application/node.eks.aws", config)))),
        }
        made = self.add("ec2.LaunchTemplate", f"{name}-launchTemplate", **settings | (template or {})).under(component)
        defaults = {
            "minSize": 1,
            "maxSize": 2,
            "desiredCapacity": 2,
            "launchTemplate": {"name": made["name"], "version": made["latestVersion"]},
            "vpcZoneIdentifiers": subnets or from_cluster(cluster.vpc.ids(cluster.tiers[-1])),
            "instanceRefresh": {"strategy": "Rolling"},
            "tags": from_cluster([{"key": tag, "value": "owned", "propagateAtLaunch": True}]),
        }
        return self.add("autoscaling.Group", name, **defaults | inputs).under(component)

    def _rule(self, component, kind, group_id, direction, /, **peer):
        name = f"{component.logical_name}-eks{kind}Rule"
        rule = self.add("ec2.SecurityGroupRule", name, securityGroupId=group_id, type=direction, **_EVERYTHING | peer)
        rule.under(component)


_ADDONS = ("vpc-cni", "kube-proxy", "coredns")


def as_components(shop):
    """Puts a hand-written `Shop` into components, as far as those could have made it. Its values stay as they are."""
    shop.urn = lambda resource: Components.urn(shop, resource)
    network, cluster = shop.add("awsx:ec2:Vpc", "main"), shop.add("eks:index:Cluster", "shop")
    parents = {shop.vpc: network, shop.igw: shop.vpc, shop.nat: shop.public[0], shop.eip: shop.public[0]}
    for subnets, table, route in (
        (shop.public, shop.public_table, shop.public_route),
        (shop.private, shop.private_table, shop.private_route),
    ):
        parents |= dict.fromkeys(subnets, shop.vpc) | {table: subnets[0], route: table}
        parents |= {shop.associations[subnet]: table for subnet in subnets if subnet in shop.associations}
    declared = [it for it in shop.declared.values() if it.parent is None]
    for resource in declared:
        kind = resource.type.rpartition(":")[2]
        if kind == "VpcEndpoint":
            parents[resource] = shop.vpc
        elif resource is shop.cluster or kind in ("AccessEntry", "FargateProfile") or _is_default_addon(resource):
            suffix = {"Cluster": "eksCluster", "FargateProfile": "fargateProfile"}.get(kind)
            if suffix != "eksCluster":  # its name in AWS is made from this one
                resource.logical_name = (
                    f"shop-{resource.logical_name}-{suffix or resource.inputs.get('addonName', 'key')}"
                )
            parents[resource] = cluster
        elif resource.type in ("aws:eks/nodeGroup:NodeGroup", "aws:autoscaling/group:Group"):
            is_managed = kind == "NodeGroup"
            component = shop.add(
                f"eks:index:{'ManagedNodeGroup' if is_managed else 'NodeGroupV2'}", resource.logical_name
            )
            parents[resource] = component
            for template in declared:
                is_its_own = (
                    template.type.endswith(":LaunchTemplate") and template.logical_name == resource.logical_name
                )
                if is_its_own and (not is_managed or template.inputs.keys() <= {"userData", "imageId"}):
                    parents[template] = component
    for child, parent in parents.items():
        if child.parent is None and parent.number in shop.declared:
            child.under(parent)
    return shop


def _is_default_addon(resource):
    return (
        resource.type.endswith(":Addon")
        and resource.inputs.get("addonName") in _ADDONS
        and (resource.logical_name != "twin")
    )
