"""The only code that imports NumPy and sentence-transformers. It runs in a process of its own."""
