"""The corpus: its store, what settling derives from it, and selections of it."""
