"""Counting the points of nested forms, and cutting them into cells, without listing them."""
