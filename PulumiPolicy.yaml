runtime:
  name: python
  options:
    virtualenv: venv
version: 0.1.1
description: Stops broken AWS networks and EKS clusters at preview.
