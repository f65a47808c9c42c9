"""From a syntax tree to values, and from a certificate to a claim."""
