"""Sets of integers that are given by their digits, and diagonals of a grid."""
