"""Public names for what `certlang.interpreter` defines."""
