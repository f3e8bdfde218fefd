"""`teahouse load`."""
