"""The column engine, which runs many rows of a comprehension at once on arrays."""
