"""What a node is told to do at boot."""
