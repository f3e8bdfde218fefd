"""The Play call: its streams, and the limits on them."""
