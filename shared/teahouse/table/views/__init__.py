"""What is shown of a table: to its players and spectators, and to the other services."""
