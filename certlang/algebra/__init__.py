"""Exact mathematics: integers, fields, groups, linear algebra, polynomials and reals."""
