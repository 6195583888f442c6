"""Stack exports, other stacks, declarations and AWS look-ups, as graph resources.

Most previews have no source, so each is imported where it is used.
"""
