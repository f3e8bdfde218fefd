"""Where each player is, which tables are open, and what passes between those and the game
services.
"""
