"""Tokens, lemmas, sentences and names, and which language a text is in."""
