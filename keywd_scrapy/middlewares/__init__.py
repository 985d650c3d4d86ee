"""Downloader middlewares: what a server sees of keywd."""
