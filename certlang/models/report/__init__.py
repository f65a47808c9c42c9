"""From graded replies to scores: as tables, JSON, LaTeX rows and a web page."""
