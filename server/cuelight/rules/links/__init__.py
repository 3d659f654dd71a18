"""Links: functions, operations, runtimes and their names."""
