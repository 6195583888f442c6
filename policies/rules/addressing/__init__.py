"""Address blocks and IPv6."""
