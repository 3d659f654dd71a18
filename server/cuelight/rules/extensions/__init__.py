"""Message extensions: commands and their parameters."""
