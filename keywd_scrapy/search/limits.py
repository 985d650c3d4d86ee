"""What a caller may ask for. The command line reads this without loading the engine."""

from typing import Literal, get_args

Rank = Literal["bm25", "cosine", "pagerank"]
RANKS: tuple[Rank, ...] = get_args(Rank)

MAX_QUERY_LENGTH = 500
PAGE_SIZE = 10
MAX_PAGE = 1000
"""OpenSearch, too, gives no more than the first 10,000 hits."""
