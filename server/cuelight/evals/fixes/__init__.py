"""Looks for an edit to a description that mends a failing test and breaks no other."""
