"""The keywd spider. Spiders of your own may stand beside it."""
