"""A hall on this machine: its data folder, its nats-server and its processes."""
