"""What a crawl asks for, in which order, and what it does with the answers."""
