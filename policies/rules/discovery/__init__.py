"""The tags by which Kubernetes controllers find AWS resources."""
