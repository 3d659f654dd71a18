"""Check, preview and test Microsoft 365 Copilot declarative agents."""

__version__ = "0.1.0"
