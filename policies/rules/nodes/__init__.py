"""Everything else that keeps a node from joining."""
