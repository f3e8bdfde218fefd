"""The server that clients call: its limits, statuses, health and reflection."""
