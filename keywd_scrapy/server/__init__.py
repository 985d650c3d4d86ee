"""`keywd serve`: the search page, the JSON API and the report."""
