"""Hands, moves and events in writing."""
