"""Runs a selected function, mocked or live, and reads what comes back."""
