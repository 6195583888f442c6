runtime:
  name: python
  options:
    # Left unstated, the toolchain would follow a uv.lock or a poetry.lock in any folder above.
    toolchain: pip
    virtualenv: venv
version: 0.2.0
description: Stops broken AWS networks and EKS clusters at preview.
