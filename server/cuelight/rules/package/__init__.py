"""App package: icons, embedded files and size."""
