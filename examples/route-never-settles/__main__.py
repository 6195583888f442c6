"""The route table that never settles: a NAT gateway's id in `gateway_id`."""

from parts import FIXED, Network

network = Network()
field = "nat_gateway_id" if FIXED else "gateway_id"
network.route(private=[{"cidr_block": "0.0.0.0/0", field: network.nat.id}])
