-- The search index. Arrays are little-endian.

PRAGMA page_size = 16384;

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);

-- A page that changes gets a new number. Postings of a number that is not here are dead.
CREATE TABLE pages (
    number INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,      -- of all that its postings were made from
    title TEXT NOT NULL,
    lang TEXT NOT NULL,
    text TEXT NOT NULL,        -- not packed, since each answer reads ten
    spellings BLOB NOT NULL    -- zlib, a word a line
);

-- A term has one row for each update that has added pages with it.
CREATE TABLE postings (
    field TEXT NOT NULL,
    term TEXT NOT NULL,
    pages BLOB NOT NULL,       -- uint32, rising
    counts BLOB NOT NULL,      -- uint16
    places BLOB NOT NULL       -- int64, rising: page << 32 | position; empty but for the field `text`
);
CREATE INDEX postings_by_term ON postings (field, term);

-- The stems of compounding languages, under each three letters with which a part may begin.
CREATE TABLE compounds (start TEXT PRIMARY KEY, terms TEXT NOT NULL);  -- a term a line

-- The tables below depend on the corpus as a whole, and each update writes them anew.

CREATE TABLE keywords (number INTEGER PRIMARY KEY, keywords TEXT NOT NULL);  -- JSON

CREATE TABLE vocabulary (plain TEXT PRIMARY KEY, text TEXT NOT NULL, pages INTEGER NOT NULL)
    WITHOUT ROWID;
