"""The stored corpus: page library, tf/df index, duplicates and PageRank."""
