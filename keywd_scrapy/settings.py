"""How keywd behaves. What it reads is set in `res/keywd.properties`."""

# The keyword strategies, in the report's order. Add the import path of your own class.
KEYWD_EXTRACTORS = [
    "keywd_scrapy.extractors.phrases.Phrases",
    "keywd_scrapy.extractors.tf.TermFrequency",
    "keywd_scrapy.extractors.tfidf.TfIdf",
]

# The language of the report and the search page: "de", "en", or "auto" for the corpus's own.
KEYWD_REPORT_LANGUAGE = "auto"
