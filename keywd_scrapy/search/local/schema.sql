-- The search index. Arrays are little-endian.

PRAGMA page_size = 16384;

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);

-- A page that changes gets a new number. Postings of a number that is not here are dead.
CREATE TABLE pages (
    number INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,      -- of its text and labels
    assumed TEXT NOT NULL,     -- JSON: `IndexedPage.assumed`
    lang TEXT NOT NULL,
    spellings BLOB NOT NULL    -- zlib, a word a line
);

-- Each page's `PageText`. It is not packed, since each answer reads ten.
CREATE TABLE texts (number INTEGER PRIMARY KEY, segments TEXT NOT NULL, entries BLOB NOT NULL);

-- A term has one row for each update that has added pages with it.
-- Each update writes those of the field `filters` anew, since a page's topic hangs on other pages.
CREATE TABLE postings (
    field TEXT NOT NULL,
    term TEXT NOT NULL,
    pages BLOB NOT NULL,       -- uint32, rising
    counts BLOB NOT NULL,      -- uint16
    places BLOB NOT NULL       -- int64, rising: page << 32 | position; empty unless positional
);
CREATE INDEX postings_by_term ON postings (field, term);

-- On how many pages in each language a word stands, as it is spelled.
CREATE TABLE spellings (
    text TEXT NOT NULL,
    lang TEXT NOT NULL,
    pages INTEGER NOT NULL,
    PRIMARY KEY (text, lang)
) WITHOUT ROWID;

-- The tables below depend on the corpus as a whole, and each update writes them anew.

-- The rest of each page's `ShownPage`, as a JSON object.
CREATE TABLE details (number INTEGER PRIMARY KEY, details BLOB NOT NULL);

CREATE TABLE vocabulary (
    plain TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    pages INTEGER NOT NULL,
    langs TEXT NOT NULL,       -- with a space on both sides of each
    completion_key TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX vocabulary_by_start ON vocabulary (completion_key, pages, langs, text);
