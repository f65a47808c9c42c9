"""Asking models, through Inspect AI."""
