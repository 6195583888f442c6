name: ipv6-private-route
runtime: python
