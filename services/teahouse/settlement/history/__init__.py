"""Finished rounds, for their players and for operators."""
