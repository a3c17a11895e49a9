-- +goose Up
-- From here on, a time whose name ends in _ms is by the database's clock, in milliseconds since 1970.

-- A node that has handed its rooms over has no URL.
CREATE TABLE nodes (
    id         TEXT PRIMARY KEY,
    url        TEXT   NOT NULL,
    expires_ms BIGINT NOT NULL
);

-- Only the node may write to a room, and only in this epoch.
ALTER TABLE rooms ADD node TEXT NOT NULL DEFAULT '';
ALTER TABLE rooms ADD epoch BIGINT NOT NULL DEFAULT 1;
ALTER TABLE rooms ADD owner TEXT NOT NULL DEFAULT '';
ALTER TABLE rooms ADD occupied BIGINT NOT NULL DEFAULT 0;
-- Set while the room holds a reported result that is not yet in results.
ALTER TABLE rooms ADD deciding BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX rooms_by_node ON rooms (node);

-- An account's logins may have ended, through the process that is the origin.
CREATE TABLE revocations (
    account BIGINT NOT NULL,
    origin  TEXT   NOT NULL,
    at_ms   BIGINT NOT NULL
);
CREATE INDEX revocations_by_time ON revocations (at_ms);

-- Each wrong guess puts off the time at which its subject has a whole allowance again.
CREATE TABLE guesses (
    subject  TEXT PRIMARY KEY,
    whole_ms BIGINT NOT NULL
);

-- A verdict is a hub.Verdict in JSON. due_ms is set until the host has the result.
CREATE TABLE results (
    number   INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT    NOT NULL UNIQUE,
    room     TEXT    NOT NULL,
    ended    BIGINT  NOT NULL,
    verdict  TEXT    NOT NULL,
    due_ms   BIGINT,
    attempts INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX results_due ON results (due_ms) WHERE due_ms IS NOT NULL;

-- In these two, a game is its ID without the version.
CREATE TABLE appearances (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game    TEXT   NOT NULL,
    result  BIGINT NOT NULL REFERENCES results ON DELETE CASCADE,
    PRIMARY KEY (account, game, result)
);
CREATE INDEX appearances_by_result ON appearances (result);

CREATE TABLE totals (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game    TEXT   NOT NULL,
    wins    BIGINT NOT NULL,
    losses  BIGINT NOT NULL,
    draws   BIGINT NOT NULL,
    PRIMARY KEY (account, game)
);

-- The first release goes by this, and refuses the database.
PRAGMA user_version = 2;
