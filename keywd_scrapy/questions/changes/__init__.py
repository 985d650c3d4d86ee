"""What changed between crawls: pages, passages and keywords."""
