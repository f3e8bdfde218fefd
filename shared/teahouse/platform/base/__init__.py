"""Settings, errors, time, tasks and other small tools. They know nothing of NATS, SQL or games."""
