"""The terminal client. It uses only the SDK and the public contract."""
