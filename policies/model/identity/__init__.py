"""IAM roles and policies, and KMS keys."""
