"""The turn loop, its trace and the debug card."""
