"""The types of answers. Readers, writers, prompts, pictures and `compress` work from them."""
