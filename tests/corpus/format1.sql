-- A page library of format version 1: two crawls and an ingested line. Never edit it: every
-- release must open it. zlib() stands for the compressed UTF-8 of its argument.

PRAGMA journal_mode = WAL;
PRAGMA application_id = 1803122532;
PRAGMA user_version = 1;

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO meta VALUES ('crawl_terms', '133225963');
INSERT INTO meta VALUES ('last_crawl', '{"seeds": ["http://stadt.example/"], "depth": 2}');
INSERT INTO meta VALUES ('seeds', '["http://stadt.example/"]');
INSERT INTO meta VALUES ('crawl_unreported', 'false');
INSERT INTO meta VALUES ('options', '{"keywords": 10, "dedupe": "minhash", "dedupe_threshold": null}');
INSERT INTO meta VALUES ('revision', '"f16a0ac2c0aa4d4a839fc07e13bb1a7c"');
INSERT INTO meta VALUES ('settled', '"de9772d1cee59dee906b50e4b819625d"');

CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    has_template INTEGER NOT NULL,
    extraction INTEGER NOT NULL,
    robots_tag TEXT NOT NULL,
    links BLOB NOT NULL,
    page BLOB NOT NULL,
    html BLOB
);
INSERT INTO contents VALUES ('348446c1407ddb3a7f531fee420f7dd0', 'http://stadt.example/', 1, 1, '',
  zlib('[["http://stadt.example/bruecke","bruecke",true],["http://stadt.example/druck","druck",true],["http://stadt.example/alt","alt",true],["http://stadt.example/muehle","muehle",true]]'),
  zlib('{"title":"Rathaus","blocks":[["Das Rathaus berichtet über die Brücke, den Hafen und die Mühle der Stadt.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Rathaus</title><nav><a href=bruecke>bruecke</a><a href=druck>druck</a><a href=alt>alt</a><a href=muehle>muehle</a></nav><main><h1>Rathaus</h1><p>Das Rathaus berichtet über die Brücke, den Hafen und die Mühle der Stadt.</p></main>'));
INSERT INTO contents VALUES ('27a6a4c12045f25b375f7026d5f97727', 'http://stadt.example/bruecke', 1, 1, '',
  zlib('[]'),
  zlib('{"title":"Brücke","blocks":[["Die alte Brücke über den Fluss wird im Sommer saniert, und die Stadt zahlt dafür.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Brücke</title><nav></nav><main><h1>Brücke</h1><p>Die alte Brücke über den Fluss wird im Sommer saniert, und die Stadt zahlt dafür.</p></main>'));
INSERT INTO contents VALUES ('a25f65268dc41c47060250e22fde5147', 'http://stadt.example/druck', 1, 1, '',
  zlib('[]'),
  zlib('{"title":"Brücke","blocks":[["Die alte Brücke über den Fluss wird im Sommer saniert, und die Stadt zahlt dafür.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Brücke</title><nav></nav><main><h1>Brücke</h1><p>Die alte Brücke über den Fluss wird im Sommer saniert, und die Stadt zahlt dafür.</p></main>'));
INSERT INTO contents VALUES ('068db3e3dbd4fddb87ca538ba42f6b6e', 'http://stadt.example/hafen', 1, 1, '',
  zlib('[]'),
  zlib('{"title":"Hafen","blocks":[["Im Hafen liegen die Boote der Fischer, wenn es auf dem See stürmt.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Hafen</title><nav></nav><main><h1>Hafen</h1><p>Im Hafen liegen die Boote der Fischer, wenn es auf dem See stürmt.</p></main>'));
INSERT INTO contents VALUES ('239e2f6251fa1842734730edbae9da43', 'http://stadt.example/muehle', 1, 1, '',
  zlib('[]'),
  zlib('{"title":"Mühle","blocks":[["Die Mühle am Bach ist das älteste Haus, das in der Stadt noch steht.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Mühle</title><nav></nav><main><h1>Mühle</h1><p>Die Mühle am Bach ist das älteste Haus, das in der Stadt noch steht.</p></main>'));
INSERT INTO contents VALUES ('93550c8fd5ddf03e853946871856a2a5', 'http://stadt.example/hafen', 1, 1, '',
  zlib('[]'),
  zlib('{"title":"Hafen","blocks":[["Im Hafen liegen die Boote der Segler, wenn es auf dem See stürmt.",true]],"kind":"article","canonical":null,"noindex":false,"lang":null}'),
  zlib('<title>Hafen</title><nav></nav><main><h1>Hafen</h1><p>Im Hafen liegen die Boote der Segler, wenn es auf dem See stürmt.</p></main>'));
INSERT INTO contents VALUES ('80600a738d44bd13e52f7419a2912515', 'note-1', 0, 1, '',
  zlib('[]'),
  zlib('{"title":"Harbour","blocks":[["The harbour is closed for the winter.",true]],"kind":"article","canonical":null,"noindex":false,"lang":"en"}'), NULL);

CREATE TABLE visits (
    url TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,
    content TEXT REFERENCES contents,
    depth INTEGER NOT NULL,
    crawl INTEGER NOT NULL,
    fetched REAL NOT NULL,
    etag TEXT,
    last_modified TEXT
);
INSERT INTO visits VALUES ('http://stadt.example/', 'page', '', NULL, '348446c1407ddb3a7f531fee420f7dd0', 0, 2, 1798227219.6362832, '"ce15ebadf587c7ea"', NULL);
INSERT INTO visits VALUES ('http://stadt.example/alt', 'redirect', '', 'http://stadt.example/hafen', NULL, 1, 2, 1798227219.7635455, NULL, NULL);
INSERT INTO visits VALUES ('http://stadt.example/bruecke', 'page', '', NULL, '27a6a4c12045f25b375f7026d5f97727', 1, 2, 1798227219.7841785, '"458d771ceef8ca5b"', NULL);
INSERT INTO visits VALUES ('http://stadt.example/druck', 'page', '', NULL, 'a25f65268dc41c47060250e22fde5147', 1, 2, 1798227219.7954626, '"458d771ceef8ca5b"', NULL);
INSERT INTO visits VALUES ('http://stadt.example/hafen', 'page', '', NULL, '93550c8fd5ddf03e853946871856a2a5', 1, 2, 1798227219.8533049, '"ddc12c707ab04b25"', NULL);
INSERT INTO visits VALUES ('http://stadt.example/muehle', 'gone', 'HTTP 404', NULL, NULL, 1, 2, 1798227219.865552, NULL, NULL);
INSERT INTO visits VALUES ('note-1', 'page', '', NULL, '80600a738d44bd13e52f7419a2912515', 0, 0, 1798227221.470423, '1e8a71f5', NULL);

CREATE TABLE crawls (number INTEGER PRIMARY KEY, started REAL NOT NULL, finished REAL);
INSERT INTO crawls VALUES (1, 1798227215.0726008, 1798227215.140413);
INSERT INTO crawls VALUES (2, 1798227218.4092164, 1798227219.8766303);

CREATE TABLE history (
    crawl INTEGER NOT NULL REFERENCES crawls,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,
    content TEXT REFERENCES contents,
    PRIMARY KEY (crawl, url)
);
INSERT INTO history VALUES (1, 'http://stadt.example/', 'page', '', NULL, '348446c1407ddb3a7f531fee420f7dd0');
INSERT INTO history VALUES (1, 'http://stadt.example/alt', 'redirect', '', 'http://stadt.example/hafen', NULL);
INSERT INTO history VALUES (1, 'http://stadt.example/bruecke', 'page', '', NULL, '27a6a4c12045f25b375f7026d5f97727');
INSERT INTO history VALUES (1, 'http://stadt.example/druck', 'page', '', NULL, 'a25f65268dc41c47060250e22fde5147');
INSERT INTO history VALUES (1, 'http://stadt.example/hafen', 'page', '', NULL, '068db3e3dbd4fddb87ca538ba42f6b6e');
INSERT INTO history VALUES (1, 'http://stadt.example/muehle', 'page', '', NULL, '239e2f6251fa1842734730edbae9da43');

CREATE TABLE sources (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, records INTEGER NOT NULL);
INSERT INTO sources VALUES ('file:///notes.jsonl', '585c0d99df045ebb190c07b83d88f325', -1);

CREATE TABLE texts (digest TEXT PRIMARY KEY, title TEXT NOT NULL, lang TEXT, text TEXT NOT NULL);
INSERT INTO texts VALUES ('64356677fe3738ec5b5ead6d828fd9ad', 'Rathaus', NULL, 'Das Rathaus berichtet über die Brücke, den Hafen und die Mühle der Stadt.');
INSERT INTO texts VALUES ('2c462af22d60d4772d75ba15bb0d8b55', 'Brücke', NULL, 'Die alte Brücke über den Fluss wird im Sommer saniert, und die Stadt zahlt dafür.');
INSERT INTO texts VALUES ('e04d3b1034beb3cbd2e2d88f4712da1b', 'Hafen', NULL, 'Im Hafen liegen die Boote der Segler, wenn es auf dem See stürmt.');
INSERT INTO texts VALUES ('f0b8035d3f37aea00e403fee4eb570ca', 'Harbour', 'en', 'The harbour is closed for the winter.');

CREATE TABLE documents (
    url TEXT PRIMARY KEY,
    content TEXT NOT NULL REFERENCES contents,
    text TEXT NOT NULL REFERENCES texts,
    kind TEXT NOT NULL,
    depth INTEGER NOT NULL,
    pagerank REAL NOT NULL
);
INSERT INTO documents VALUES ('http://stadt.example/', '348446c1407ddb3a7f531fee420f7dd0', '64356677fe3738ec5b5ead6d828fd9ad', 'article', 0, 0.2061855670101483);
INSERT INTO documents VALUES ('http://stadt.example/bruecke', '27a6a4c12045f25b375f7026d5f97727', '2c462af22d60d4772d75ba15bb0d8b55', 'article', 1, 0.29381443298985166);
INSERT INTO documents VALUES ('http://stadt.example/druck', 'a25f65268dc41c47060250e22fde5147', '2c462af22d60d4772d75ba15bb0d8b55', 'article', 1, 0.0);
INSERT INTO documents VALUES ('http://stadt.example/hafen', '93550c8fd5ddf03e853946871856a2a5', 'e04d3b1034beb3cbd2e2d88f4712da1b', 'article', 1, 0.29381443298985166);
INSERT INTO documents VALUES ('note-1', '80600a738d44bd13e52f7419a2912515', 'f0b8035d3f37aea00e403fee4eb570ca', 'article', 0, 0.2061855670101483);

CREATE TABLE aliases (url TEXT PRIMARY KEY, document TEXT NOT NULL, is_duplicate INTEGER NOT NULL);
INSERT INTO aliases VALUES ('http://stadt.example/druck', 'http://stadt.example/bruecke', 1);
INSERT INTO aliases VALUES ('http://stadt.example/alt', 'http://stadt.example/hafen', 0);

CREATE TABLE hosts (name TEXT PRIMARY KEY, pagerank REAL NOT NULL);
INSERT INTO hosts VALUES ('stadt.example', 1.0);
