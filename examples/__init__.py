"""Certificates that ship with certlang. `construct` draws its records from them."""

from pathlib import Path

FOLDER = Path(__file__).parent
