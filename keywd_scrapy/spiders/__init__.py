"""The spider, and the plain code that decides what it asks for."""
