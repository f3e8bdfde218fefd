"""The table runtime that every game service runs. `service` puts its parts together."""
