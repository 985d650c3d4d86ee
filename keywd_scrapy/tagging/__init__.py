"""A site's own tags: learned from its articles, proposed for new ones, and kept in order."""
