"""The command line. It translates, and decides nothing."""
