"""Mending accounts and seats after a store has gone back in time."""
