-- Times are seconds since 1970.

CREATE TABLE accounts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    name_key   TEXT    NOT NULL UNIQUE,
    salt       BLOB    NOT NULL,
    iterations INTEGER NOT NULL,
    stored_key BLOB    NOT NULL,
    server_key BLOB    NOT NULL,
    operator   INTEGER NOT NULL DEFAULT 0,
    created    INTEGER NOT NULL
);

CREATE TABLE sessions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB    NOT NULL UNIQUE,
    account    INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires    INTEGER NOT NULL
);
CREATE INDEX sessions_by_account ON sessions (account);

CREATE TABLE bans (
    subject TEXT PRIMARY KEY,
    name    TEXT    NOT NULL,
    created INTEGER NOT NULL
);

-- A record is a hub.Record in JSON.
CREATE TABLE rooms (
    code   TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE keys (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
INSERT INTO keys VALUES ('decoy', randomblob(32));
