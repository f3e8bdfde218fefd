"""Taking the tables' notices: paying rounds, returning stacks and closing tables."""
