"""Stack exports, other stacks, declarations and AWS look-ups, as graph resources."""
