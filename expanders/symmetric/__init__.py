"""Sets that a group keeps: orbits, arrangements and changes of signs."""
