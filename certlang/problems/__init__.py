"""What a family of problems is, and what a check of an answer gives."""
