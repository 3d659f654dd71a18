"""Static checks: a folder for each family, a file for each rule or tight group."""
