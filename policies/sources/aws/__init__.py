"""Read-only look-ups in AWS. This package, and boto3 with it, is imported only under `awsLookup`."""

from .lookup import look_up

__all__ = ["look_up"]
