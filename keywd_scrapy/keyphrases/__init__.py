"""The keyphrases that one page suggests, before the corpus has its say."""
