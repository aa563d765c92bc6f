-- Format 1. `record.json` and `document.json` hold the data; every other table but `lesson`,
-- `redesigned`, `attempt` and `sync` is an index that can be made again from them.

-- Narrow, so that a filter reads few pages. `phases` has bit n for phase n, and days are YYYYMMDD.
CREATE TABLE trial (
    id INTEGER PRIMARY KEY,
    nct_id TEXT NOT NULL UNIQUE,
    status TEXT,
    kind TEXT,
    phases INTEGER NOT NULL,
    start_first INTEGER,
    start_last INTEGER
);
CREATE TABLE record (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE former_id (former TEXT PRIMARY KEY, nct_id TEXT NOT NULL) WITHOUT ROWID;
CREATE VIRTUAL TABLE trial_text USING fts5(
    title, condition, intervention, sponsor, body,
    content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
-- The terms by which precedents are found.
CREATE VIRTUAL TABLE trial_term USING fts5(
    terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);

CREATE TABLE document (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    json TEXT NOT NULL,
    UNIQUE (kind, key)
);
-- A row for each section of a document. Its rowid is the document's id times 4096, plus its number.
CREATE VIRTUAL TABLE document_text USING fts5(
    title, heading, body, tokenize = 'porter unicode61 remove_diacritics 2'
);

-- What reviews have learnt, and the words by which it is recalled.
CREATE VIRTUAL TABLE lesson USING fts5(topic, text UNINDEXED, tokenize = 'porter unicode61');

-- The trials that have been redesigned, in order, and the edits that were tried on each. A `gain`
-- is null where the edit was vetoed.
CREATE TABLE redesigned (id INTEGER PRIMARY KEY, trial TEXT NOT NULL, failure TEXT NOT NULL, UNIQUE (trial, failure));
CREATE TABLE attempt (redesigned INTEGER NOT NULL, tactic TEXT NOT NULL, wording TEXT NOT NULL, gain REAL);

-- How far each query of the live registry has come.
CREATE TABLE sync (query TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
