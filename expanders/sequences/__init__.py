"""Forms that are lists: of colours, of squares, of triples or of vectors."""
