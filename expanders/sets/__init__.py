"""Products, unions, intersections and differences of sets of points."""
