"""The screens, one in each file. `page` is their base."""
