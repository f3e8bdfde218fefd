"""The dice service, for games of dice and chance. Each game has a folder of its own."""
