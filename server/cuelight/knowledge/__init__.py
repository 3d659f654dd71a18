"""Knowledge capabilities: choosing one for a prompt, and searching the local files that stand in for it."""
