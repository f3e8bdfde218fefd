"""Rooms' settings: from their files, and from the options of a private table's host."""
