"""Changes to a running stack that AWS refuses, or that cause an outage."""
