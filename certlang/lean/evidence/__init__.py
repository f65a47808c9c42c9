"""For each family, the data and the evidence that the checkers of the Lean library take."""
