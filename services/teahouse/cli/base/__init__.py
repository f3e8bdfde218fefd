"""What the commands share: their errors, flags and output, and finding games and services."""
