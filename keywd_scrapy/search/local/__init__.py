"""The embedded back end: an inverted index in one SQLite file, scored with numpy.

Lucene and tantivy count a deleted page in df and in the mean length until its segment is merged,
so their scores depend on the history of updates. Here both are taken from the live pages alone.
"""
