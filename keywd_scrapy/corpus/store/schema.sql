-- The store, format version 3. Times are Unix time, and arrays are little-endian.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON

-- Pages as read. The digest is that of the reading, so markup that reads alike is stored once.
CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    version INTEGER NOT NULL,       -- of the readers that made this row
    has_template INTEGER NOT NULL,  -- whether a site's template may be among its blocks
    noindex INTEGER NOT NULL,
    canonical TEXT,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    published TEXT,                 -- ISO 8601, as exact as its source
    modified TEXT,
    authors TEXT NOT NULL,          -- JSON
    section TEXT,
    tags TEXT NOT NULL,             -- JSON: the publisher's own
    description TEXT,
    media_type TEXT,
    own_text TEXT,                  -- digest of the text that the page alone shows; NULL if none
    block_keys BLOB NOT NULL,       -- int64, for finding the site's template
    meta TEXT NOT NULL,             -- JSON: a user's own fields
    links BLOB NOT NULL,            -- zlib, JSON: [[url, anchor, follow], ...]
    facts BLOB,                     -- zlib, JSON: what an HTML page's tags state, for the audit
    markup BLOB NOT NULL            -- zlib, JSON: blocks, headings, stated_lang, edited
);

-- What a crawled page was read from, so that better readers need no new crawl.
CREATE TABLE bodies (
    content TEXT PRIMARY KEY REFERENCES contents,
    digest TEXT NOT NULL,           -- of the four columns below, the body unpacked
    content_type TEXT NOT NULL,
    robots_tag TEXT NOT NULL,
    body BLOB NOT NULL,             -- zlib
    link_header TEXT NOT NULL
);

-- What became of each URL. `visit.py` explains the columns.
CREATE TABLE visits (
    url TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    status INTEGER,
    target TEXT,
    content TEXT REFERENCES contents,
    depth INTEGER NOT NULL,
    crawl INTEGER NOT NULL,
    fetched REAL NOT NULL,
    first_seen REAL,
    etag TEXT,
    last_modified TEXT,
    checksum TEXT,
    truncated INTEGER NOT NULL DEFAULT 0,
    as_of REAL,
    archived INTEGER NOT NULL DEFAULT 0
);

-- Visits that wait until their crawl is complete. The columns are those of `visits`.
CREATE TABLE pending AS SELECT * FROM visits;
CREATE UNIQUE INDEX pending_by_url ON pending (url);

-- What link checking has found at images, and at targets that the crawl does not read.
CREATE TABLE checks AS SELECT * FROM visits;
CREATE UNIQUE INDEX checks_by_url ON checks (url);

-- The same for the crawl before the latest.
CREATE TABLE earlier_checks AS SELECT * FROM visits;
CREATE UNIQUE INDEX earlier_checks_by_url ON earlier_checks (url);

-- What feeds and sitemaps have said of a URL. A row stays when the URL drops out of them.
CREATE TABLE entries (
    url TEXT PRIMARY KEY,
    in_feed INTEGER NOT NULL,
    title TEXT,
    published TEXT,
    modified TEXT,
    authors TEXT,                   -- JSON
    section TEXT,
    tags TEXT,                      -- JSON
    description TEXT
);

CREATE TABLE crawls (number INTEGER PRIMARY KEY, started REAL NOT NULL, finished REAL);

-- Every text that a URL has given. `content` is the last page that read so.
CREATE TABLE versions (
    url TEXT NOT NULL,
    content TEXT NOT NULL REFERENCES contents,
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    reason TEXT NOT NULL DEFAULT '' -- why it was not taken for the page itself
);
CREATE INDEX versions_by_url ON versions (url, content);
CREATE INDEX versions_held_back ON versions (last_seen) WHERE reason != '';

-- The rows of `visits` that each refresh has changed, as they were before it.
CREATE TABLE history (
    crawl INTEGER NOT NULL REFERENCES crawls,
    url TEXT NOT NULL,
    minor INTEGER NOT NULL,         -- whether a reader would see no difference
    outcome TEXT,                   -- NULL, as is the rest, if the URL was new
    reason TEXT,
    status INTEGER,
    target TEXT,
    content TEXT REFERENCES contents,
    archived INTEGER,
    PRIMARY KEY (crawl, url)
) WITHOUT ROWID;

-- The URLs of an archive that have not given their page since a time.
CREATE TABLE retries (
    url TEXT PRIMARY KEY,
    depth INTEGER NOT NULL,
    since REAL NOT NULL,
    tried REAL NOT NULL
);

-- What `keywd digest --new` has told of the page or the source at a URL.
CREATE TABLE told (
    url TEXT NOT NULL,
    subject TEXT NOT NULL,          -- '' for the article itself, 'watched NAME' or 'trouble STATE'
    title TEXT NOT NULL,            -- with `own_text` as in `contents`: the version that was told
    own_text TEXT,
    PRIMARY KEY (url, subject)
) WITHOUT ROWID;

-- How many records of each input have been ingested. `stamp` tells whether it is still the same.
CREATE TABLE sources (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, records INTEGER NOT NULL);

-- Every ingested visit, also those that another capture of the URL supersedes in `visits`.
CREATE TABLE captures (
    source TEXT NOT NULL,           -- the name in `sources`
    record TEXT NOT NULL,           -- digest of the record, line or file
    url TEXT NOT NULL,
    stamp TEXT NOT NULL,            -- of the source, when the record was last seen in it
    rules TEXT NOT NULL,            -- the options and readers that it was read with
    keys TEXT NOT NULL,             -- a line each: what a revisit may call it, or what one refers to
    content TEXT REFERENCES contents,
    visit BLOB NOT NULL,            -- JSON: the other columns of `visits`
    PRIMARY KEY (source, record, url)
);
CREATE INDEX captures_by_url ON captures (url);
