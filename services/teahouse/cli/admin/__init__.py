"""`teahouse admin`. Each module adds its commands to the app in `command`."""
