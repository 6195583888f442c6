"""What an update does to a stack: the resources that it creates, replaces and deletes."""
