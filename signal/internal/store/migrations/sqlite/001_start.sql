-- +goose Up
-- A database of the first release has all of this, but no record of goose's.
-- Times are seconds since 1970.

CREATE TABLE IF NOT EXISTS accounts (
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

CREATE TABLE IF NOT EXISTS sessions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB    NOT NULL UNIQUE,
    account    INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires    INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS sessions_by_account ON sessions (account);

CREATE TABLE IF NOT EXISTS bans (
    subject TEXT PRIMARY KEY,
    name    TEXT    NOT NULL,
    created INTEGER NOT NULL
);

-- A record is a hub.Record in JSON.
CREATE TABLE IF NOT EXISTS rooms (
    code   TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS keys (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
INSERT OR IGNORE INTO keys VALUES ('decoy', randomblob(32));

PRAGMA application_id = 0x48494e44;
PRAGMA user_version = 1;
