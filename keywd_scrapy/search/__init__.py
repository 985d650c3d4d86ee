"""The search engine.

`terms` turns a token into index terms, and `fields` a page into lists of them. `analyser` and
`plan` turn a query into a condition and weights on those terms, which a `backend.Backend`
evaluates. `engine` makes an answer of that, whichever the back end.
"""
