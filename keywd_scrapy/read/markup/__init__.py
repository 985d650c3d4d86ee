"""What an HTML tree says: its lines, main content, title, kind and links."""
