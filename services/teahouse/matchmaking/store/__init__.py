"""Matchmaking's tables, and the rows that all its other parts use."""
