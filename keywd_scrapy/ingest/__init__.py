"""Pages from web archives, folders and JSON Lines, read by a process pool."""
