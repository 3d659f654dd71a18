"""Files: whether each can be found and read."""
