"""Scores programs that pack 26 discs in a square, for OpenEvolve and for ShinkaEvolve."""

import certlang

evaluate = certlang.evaluator("circles_square(n=26)", "run_packing", timeout=60)

if __name__ == "__main__":
    evaluate.main()
