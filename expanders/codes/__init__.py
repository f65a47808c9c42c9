"""Linear codes, and the graphs and zeros of functions over a field."""
