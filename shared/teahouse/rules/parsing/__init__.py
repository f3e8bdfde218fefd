"""Text and TOML as people type them, and the errors with which input is turned away."""
