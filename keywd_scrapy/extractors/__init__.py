"""Keyword strategies, one a file."""
