"""Stand-ins and scripts for developing the pack. None of it runs in a preview."""
