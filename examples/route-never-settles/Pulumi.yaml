name: route-never-settles
runtime: python
