"""The terminal client, `teahouse play`. docs/terminal.md is its map."""
