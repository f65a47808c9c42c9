"""Finding the final answer in a reply, and reading it."""
