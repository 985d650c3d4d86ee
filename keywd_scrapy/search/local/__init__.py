"""The embedded back end: an inverted index of flat arrays, built and scored with numpy.

It is always built whole, so its scores never depend on a history of updates.
"""
