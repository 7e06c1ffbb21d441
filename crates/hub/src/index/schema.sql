CREATE TABLE files (
    key INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    id TEXT NOT NULL,
    cwd TEXT NOT NULL,
    workspace TEXT NOT NULL,
    title TEXT NOT NULL,
    -- 'listed', 'trashed', or 'empty' without a message.
    shelf TEXT NOT NULL,
    -- In milliseconds: when its conversation last changed, and when the file did.
    updated INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    -- Null until it has been read to the end.
    size INTEGER,
    forked INTEGER NOT NULL
) STRICT;
CREATE INDEX files_by_id ON files (id);
CREATE INDEX files_by_time ON files (shelf, updated, id, workspace);
CREATE INDEX files_by_workspace ON files (shelf, workspace, updated, id);

-- How many files each workspace has on each shelf, so that a list costs the same however many there are.
CREATE TABLE counts (
    shelf TEXT NOT NULL,
    workspace TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (shelf, workspace)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER count_added AFTER INSERT ON files BEGIN
    INSERT INTO counts VALUES (new.shelf, new.workspace, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_moved AFTER UPDATE ON files WHEN (old.shelf, old.workspace) != (new.shelf, new.workspace) BEGIN
    UPDATE counts SET count = count - 1 WHERE (shelf, workspace) = (old.shelf, old.workspace);
    INSERT INTO counts VALUES (new.shelf, new.workspace, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_removed AFTER DELETE ON files BEGIN
    UPDATE counts SET count = count - 1 WHERE (shelf, workspace) = (old.shelf, old.workspace);
END;

-- Where each entry of a file is, so that only new bytes are ever read.
CREATE TABLE logs (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    log BLOB NOT NULL
) STRICT;

-- A row's id is its file's key shifted left by 40 bits, plus its place in the file. Place 0 is the session's name.
CREATE VIRTUAL TABLE passages USING fts5 (text, item UNINDEXED, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2');

-- The text files of workspaces, and their words. A row of `contents` has its document's key as its id.
CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    workspace TEXT NOT NULL,
    path TEXT NOT NULL,
    -- Its time and its size.
    stamp TEXT NOT NULL,
    UNIQUE (workspace, path)
) STRICT;
CREATE VIRTUAL TABLE contents USING fts5 (
    path, text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE charges (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    -- The start of a quarter of an hour, since days begin at one in every time zone.
    time INTEGER NOT NULL,
    model TEXT NOT NULL,
    requests REAL NOT NULL,
    input REAL NOT NULL,
    output REAL NOT NULL,
    cache_read REAL NOT NULL,
    cache_write REAL NOT NULL,
    cost REAL NOT NULL,
    rebilled REAL,
    PRIMARY KEY (file, time, model)
) STRICT, WITHOUT ROWID
