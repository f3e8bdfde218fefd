"""What every service stands on. `process` runs services with the rest."""
