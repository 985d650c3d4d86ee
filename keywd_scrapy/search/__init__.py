"""The search engine.

`fields` says what is indexed, `query` and `plan` what is looked for, and a `backend.Backend`
brings the two together. `engine` makes an answer of that, whichever the back end.
"""
