"""What every part of the model is built from: entities, the stack that holds them, type tokens and tags."""
