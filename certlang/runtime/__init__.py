"""Running a check: its budget, the ways in which it stops, and its kernels."""
