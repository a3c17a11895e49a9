-- +goose Up
-- A match has a row from the first word of it. Its record is a docket.Record in JSON, to be looked at again
-- at due_ms. Once its result is in results, under the same ID, the record is NULL, and at due_ms the row goes.
CREATE TABLE matches (
    id     TEXT COLLATE "C" PRIMARY KEY,
    record TEXT,
    due_ms BIGINT NOT NULL
);
CREATE INDEX matches_due ON matches (due_ms);

-- A room's lobby or match, and its chat: a hub.Copy in JSON.
CREATE TABLE copies (
    room TEXT COLLATE "C" PRIMARY KEY REFERENCES rooms (code) ON DELETE CASCADE,
    copy BYTEA NOT NULL
);

-- The codes that strangers know rooms by.
CREATE TABLE aliases (
    alias TEXT COLLATE "C" PRIMARY KEY,
    room  TEXT COLLATE "C" NOT NULL REFERENCES rooms (code) ON DELETE CASCADE
);
CREATE INDEX aliases_by_room ON aliases (room);

-- What an account keeps of a game, in all of its versions: a proto.Progress.
CREATE TABLE progress (
    account  BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game     TEXT COLLATE "C" NOT NULL,
    revision BIGINT NOT NULL,
    version  BIGINT NOT NULL,
    written  TEXT NOT NULL,
    at_ms    BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (account, game)
);
