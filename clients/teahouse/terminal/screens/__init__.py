"""The screens, one in each file. `page` is their base, and `navigation` leads to a table."""
