"""The grammar, its parser tables, and the prelude."""

from pathlib import Path

FOLDER = Path(__file__).parent
