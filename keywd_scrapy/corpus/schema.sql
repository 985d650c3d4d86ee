-- The page library, format version 1.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON

-- What was read. A page that has not changed between crawls is stored once.
CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    has_template INTEGER NOT NULL,  -- whether a site's template may be among its blocks
    extraction INTEGER NOT NULL,    -- the version of the rules that made `page` and `links`
    robots_tag TEXT NOT NULL,
    links BLOB NOT NULL,            -- zlib, JSON: [[url, anchor, follow], ...]
    page BLOB NOT NULL,             -- zlib, JSON: {title, blocks, kind, canonical, noindex, lang}
    html BLOB                       -- zlib, UTF-8; crawled pages only
);

-- The latest outcome at each URL.
CREATE TABLE visits (
    url TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,
    content TEXT REFERENCES contents,
    depth INTEGER NOT NULL,
    crawl INTEGER NOT NULL,         -- 0 if ingested
    fetched REAL NOT NULL,          -- Unix time
    etag TEXT,
    last_modified TEXT
);

CREATE TABLE crawls (number INTEGER PRIMARY KEY, started REAL NOT NULL, finished REAL);

-- `visits` as each crawl but the latest left it.
CREATE TABLE history (
    crawl INTEGER NOT NULL REFERENCES crawls,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,
    content TEXT REFERENCES contents,
    PRIMARY KEY (crawl, url)
);

-- How many records of each input have been ingested. `stamp` tells whether it is still the same.
CREATE TABLE sources (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, records INTEGER NOT NULL);

-- The tables below are settled from those above whenever the input ends.

CREATE TABLE texts (digest TEXT PRIMARY KEY, title TEXT NOT NULL, lang TEXT, text TEXT NOT NULL);

CREATE TABLE documents (
    url TEXT PRIMARY KEY,
    content TEXT NOT NULL REFERENCES contents,
    text TEXT NOT NULL REFERENCES texts,
    kind TEXT NOT NULL,
    depth INTEGER NOT NULL,
    pagerank REAL NOT NULL          -- 0 for a duplicate
);

-- Redirects and duplicates, each with the document that stands for it.
CREATE TABLE aliases (url TEXT PRIMARY KEY, document TEXT NOT NULL, is_duplicate INTEGER NOT NULL);

CREATE TABLE hosts (name TEXT PRIMARY KEY, pagerank REAL NOT NULL);
