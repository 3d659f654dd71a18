"""Store submission: off unless asked for."""
