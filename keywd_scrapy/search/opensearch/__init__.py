"""The OpenSearch back end, and the loader that fills it.

keywd analyses pages and queries itself, as for the embedded index. OpenSearch gets finished terms,
so it needs no plug-in, and no text of a query is ever read as its query language.
"""
