"""What operators see of players and tables, and do to them."""
