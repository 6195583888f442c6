name: picked-subnet
runtime: python
