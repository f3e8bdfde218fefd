"""A round in play: its turns, claims, payments and views."""
