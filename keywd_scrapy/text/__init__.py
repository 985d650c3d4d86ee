"""What one page decides alone: its text, links, language, words and phrases."""
