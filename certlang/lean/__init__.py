"""Answers as theorems of Lean. Nothing here is trusted: Python finds a proof and Lean checks it."""
