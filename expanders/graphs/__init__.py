"""Forms whose members are edges."""
