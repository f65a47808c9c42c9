"""Counting the points of nested forms without listing them."""
