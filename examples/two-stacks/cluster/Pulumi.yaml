name: cluster
runtime: python
