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

-- A site's member has a subject, and a name_key that no name has. shown_key is then that of their name.
ALTER TABLE accounts ADD subject TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD shown_key TEXT NOT NULL DEFAULT '';
CREATE INDEX members_by_name ON accounts (shown_key) WHERE shown_key <> '';

-- The rules for which some node has a referee, by docket.RulesOf.
CREATE TABLE referees (
    rules      TEXT PRIMARY KEY,
    expires_ms BIGINT NOT NULL
);

-- The exhibits of open matches. One that is whole has a hearing, which is the queue. Once that is over,
-- due_ms is NULL, and it has any replay that the exhibit has proved.
CREATE TABLE pieces (
    match_id TEXT   NOT NULL,
    member   BIGINT NOT NULL,
    start    BIGINT NOT NULL,
    data     BYTEA  NOT NULL,
    PRIMARY KEY (match_id, member, start)
);
CREATE TABLE hearings (
    match_id TEXT   NOT NULL,
    member   BIGINT NOT NULL,
    rules    TEXT   NOT NULL,
    due_ms   BIGINT,
    replay   BYTEA,
    nameless BYTEA,
    PRIMARY KEY (match_id, member)
);
CREATE INDEX hearings_due ON hearings (due_ms) WHERE due_ms IS NOT NULL;

-- nameless takes the place of data once an account in the cast is deleted.
CREATE TABLE replays (
    link     TEXT PRIMARY KEY,
    game     TEXT   NOT NULL,
    kept_ms  BIGINT NOT NULL,
    bytes    BIGINT NOT NULL,
    data     BYTEA  NOT NULL,
    nameless BYTEA
);
CREATE INDEX replays_by_age ON replays (kept_ms, bytes);
CREATE TABLE casts (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    replay  TEXT   NOT NULL REFERENCES replays ON DELETE CASCADE,
    PRIMARY KEY (account, replay)
);
CREATE INDEX casts_by_replay ON casts (replay);

-- In these two, a game is its ID without the version, and value is what a ladder shows.
CREATE TABLE ratings (
    account    BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game       TEXT   NOT NULL,
    value      BIGINT NOT NULL,
    matches    BIGINT NOT NULL,
    exact      DOUBLE PRECISION NOT NULL,
    deviation  DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    at_ms      BIGINT NOT NULL,
    PRIMARY KEY (account, game)
);
CREATE INDEX ratings_by_value ON ratings (game, value DESC, account);
CREATE TABLE scores (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    game    TEXT   NOT NULL,
    value   BIGINT NOT NULL,
    replay  TEXT REFERENCES replays ON DELETE SET NULL,
    PRIMARY KEY (account, game)
);
CREATE INDEX scores_by_value ON scores (game, value DESC, account);
CREATE INDEX scores_by_replay ON scores (replay);

-- A person is a hash of an account or a device.
CREATE TABLE mutes (
    person TEXT   NOT NULL,
    muted  TEXT   NOT NULL,
    at_ms  BIGINT NOT NULL,
    PRIMARY KEY (person, muted)
);
CREATE INDEX mutes_by_muted ON mutes (muted);
CREATE INDEX mutes_by_age ON mutes (at_ms);

-- A player's report of another, as JSON. It goes with the account of either.
CREATE TABLE complaints (
    id        TEXT PRIMARY KEY,
    accuser   BIGINT REFERENCES accounts ON DELETE CASCADE,
    accused   BIGINT REFERENCES accounts ON DELETE CASCADE,
    at_ms     BIGINT NOT NULL,
    complaint TEXT   NOT NULL
);
