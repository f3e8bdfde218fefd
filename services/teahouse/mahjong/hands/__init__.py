"""Tiles and hands: what wins, and what it is worth."""
