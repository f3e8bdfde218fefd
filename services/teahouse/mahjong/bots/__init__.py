"""The bot, and the simple players that it is measured against."""
