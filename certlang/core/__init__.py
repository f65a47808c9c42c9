"""Public names for what `certlang.runtime` defines."""
