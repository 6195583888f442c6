"""What a change does: the stack after it, compared with the stack before it."""
