"""Rounds as text: reading, writing, refereeing and checking records."""
