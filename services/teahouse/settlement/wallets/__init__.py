"""A player's gold: its wallet, statement and holds, and what is paid in other than by rounds."""
