"""The public rooms' queues, and the passes that match them."""
