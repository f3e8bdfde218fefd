"""The real implementations of `ports`: the machine's clock and randomness, and NATS."""
