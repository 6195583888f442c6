"""What awsx and pulumi-eks make from their arguments."""
