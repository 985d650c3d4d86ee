-- The tables that settling derives from those of `schema.sql`. A migration makes them anew.

-- Main texts. `lang` is NULL unless the input stated it.
CREATE TABLE texts (
    digest TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    is_title_guessed INTEGER NOT NULL,
    lang TEXT,
    text TEXT NOT NULL
);

-- Every token and every gap between tokens, as it is spelled. A row holds the forms that one batch
-- of texts added, as a JSON list, and the number of the first. Numbers run from 0.
CREATE TABLE vocabulary (first INTEGER PRIMARY KEY, forms BLOB NOT NULL);

-- The lemma key of each form in the texts of a language. A row holds the forms that one batch added.
CREATE TABLE form_keys (
    lang TEXT NOT NULL,
    version TEXT NOT NULL,          -- as in `analyses`
    forms BLOB NOT NULL,            -- uint32 numbers of forms
    keys TEXT NOT NULL              -- a line for each
);

-- What tokenizing has made of a text.
CREATE TABLE analyses (
    text TEXT NOT NULL,
    version TEXT NOT NULL,          -- of the tokenizer, the stop lists and the duplicate rule
    lang TEXT NOT NULL,
    sketch BLOB NOT NULL,
    title_tokens BLOB NOT NULL,     -- uint32 numbers of forms: gap, token, gap, ..., gap
    text_tokens BLOB NOT NULL,
    title_breaks BLOB NOT NULL,     -- a byte for each gap: the marks of `lang/sentences.py`
    text_breaks BLOB NOT NULL,
    analysis BLOB NOT NULL,         -- phrase candidates, NUL, then JSON: term counts
    PRIMARY KEY (text, version)
);

-- What a rule outside the tokenizer has made of a text, a page or, where `text` is '', the corpus.
CREATE TABLE annotations (
    name TEXT NOT NULL,
    text TEXT NOT NULL,             -- a digest of `texts` or of `contents`
    version TEXT NOT NULL,
    value BLOB NOT NULL,            -- JSON
    PRIMARY KEY (name, text)
);

-- The pages that have a main text, duplicates among them.
CREATE TABLE documents (
    url TEXT PRIMARY KEY,
    site TEXT NOT NULL,
    content TEXT NOT NULL REFERENCES contents,
    template TEXT NOT NULL,         -- digest of what the site's template means for this page
    text TEXT NOT NULL REFERENCES texts,
    length INTEGER NOT NULL,        -- of the text, in characters
    kind TEXT NOT NULL,             -- these two as the whole site shows them
    tags TEXT NOT NULL,
    lang TEXT NOT NULL DEFAULT '',
    depth INTEGER NOT NULL DEFAULT 0,
    pagerank REAL NOT NULL DEFAULT 0  -- 0 for a duplicate
);

-- Redirects and duplicates, each with the document that stands for it.
CREATE TABLE aliases (url TEXT PRIMARY KEY, document TEXT NOT NULL, is_duplicate INTEGER NOT NULL);

-- One row: the links of all documents. `links.py` explains the columns.
CREATE TABLE link_graph (
    pages BLOB NOT NULL,            -- JSON
    sizes BLOB NOT NULL,            -- uint32
    targets BLOB NOT NULL,          -- uint32
    follow BLOB NOT NULL,           -- a byte for each link
    addresses BLOB NOT NULL         -- JSON
);

CREATE TABLE hosts (name TEXT PRIMARY KEY, pagerank REAL NOT NULL);

-- What each settling reads of every page, so that it need not touch the wide rows.
CREATE INDEX contents_to_settle
    ON contents (digest, version, has_template, noindex, canonical, published, own_text, block_keys);
CREATE INDEX captures_without_page ON captures (keys) WHERE content ISNULL;
