"""From bytes to a page: its title, text blocks, links and metadata."""
