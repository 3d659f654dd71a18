"""Turns a document of each format into blocks of text that know their place."""
