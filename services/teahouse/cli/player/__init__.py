"""The commands that play at a hall, and the bot that plays as a client."""
