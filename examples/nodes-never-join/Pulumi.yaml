name: nodes-never-join
runtime: python
