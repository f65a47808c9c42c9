"""The values of the language, their containers and their text."""
