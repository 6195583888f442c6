"""What the cases about reaching the cluster share."""

PROXY = "export HTTPS_PROXY=http://proxy.internal:3128\n"
