"""The `wb` command."""
