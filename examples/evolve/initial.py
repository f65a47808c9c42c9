"""A first packing of 26 discs in the unit square, for a search to improve."""


# EVOLVE-BLOCK-START
def run_packing() -> tuple[list[tuple[float, float]], list[float]]:
    """The centres and the radii."""
    centers = [((i % 6 + 0.5) / 6, (i // 6 + 0.5) / 6) for i in range(26)]
    radii = [1 / 12] * 26
    return centers, radii


# EVOLVE-BLOCK-END
