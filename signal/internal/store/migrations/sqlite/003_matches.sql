-- +goose Up
-- A match has a row from the first word of it. Its record is a docket.Record in JSON, to be looked at again
-- at due_ms. Once its result is in results, under the same ID, the record is NULL, and at due_ms the row goes.
CREATE TABLE matches (
    id     TEXT PRIMARY KEY,
    record TEXT,
    due_ms BIGINT NOT NULL
);
CREATE INDEX matches_due ON matches (due_ms);

PRAGMA user_version = 3;
