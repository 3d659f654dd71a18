"""Reasoners choose what to call, fill the arguments and write the reply."""
