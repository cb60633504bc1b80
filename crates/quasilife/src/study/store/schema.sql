-- Version 1, from which a new store is upgraded like any other. docs/spec/store.md describes every column.

CREATE TABLE settings (
    id              INTEGER PRIMARY KEY,
    word            TEXT NOT NULL UNIQUE,
    tiling          TEXT NOT NULL,
    offsets         TEXT,
    neighbourhood   TEXT NOT NULL,
    rule            TEXT NOT NULL,
    tiles           INTEGER,
    box             TEXT,
    symmetry        TEXT NOT NULL,
    boundary        TEXT NOT NULL,
    density         REAL NOT NULL,
    seed            TEXT NOT NULL, -- It may pass 2^63.
    max_generations INTEGER NOT NULL,
    max_reach       INTEGER NOT NULL
);

CREATE TABLE ranges (
    setting INTEGER NOT NULL REFERENCES settings ON DELETE CASCADE,
    first   INTEGER NOT NULL,
    soups   INTEGER NOT NULL,
    PRIMARY KEY (setting, first)
) WITHOUT ROWID;

-- Lists are JSON, since a row for each entry is too slow to rewrite every few seconds. The views spread them out.
CREATE TABLE tallies (
    setting            INTEGER PRIMARY KEY REFERENCES settings ON DELETE CASCADE,
    censuses           TEXT NOT NULL, -- [name, ...]
    soups              INTEGER NOT NULL,
    unsettled          INTEGER NOT NULL,
    edge_count         INTEGER,
    edge_example       INTEGER,
    periods            TEXT NOT NULL, -- {period: soups, ...}
    longest_lived      TEXT NOT NULL, -- [[number, lifetime], ...]
    unsettled_examples TEXT NOT NULL  -- [number, ...]
);

CREATE TABLE distributions (
    setting    INTEGER NOT NULL REFERENCES settings ON DELETE CASCADE,
    measure    TEXT NOT NULL,
    group_sums TEXT NOT NULL, -- [[soups, sum], ...]
    histogram  TEXT NOT NULL, -- {value: soups, ...}
    PRIMARY KEY (setting, measure)
);

CREATE TABLE objects (
    setting INTEGER NOT NULL REFERENCES settings ON DELETE CASCADE,
    form    TEXT NOT NULL,
    class   TEXT NOT NULL,
    code    TEXT NOT NULL,
    period  INTEGER NOT NULL,
    pattern TEXT,
    trivial INTEGER NOT NULL,
    changes INTEGER NOT NULL,
    rotor   INTEGER NOT NULL,
    count   INTEGER NOT NULL,
    example INTEGER NOT NULL,
    PRIMARY KEY (setting, form)
) WITHOUT ROWID;

CREATE VIEW histograms (setting, measure, value, soups) AS
SELECT setting, measure, CAST(entry.key AS INTEGER), entry.value
FROM distributions, json_each(histogram) AS entry;

CREATE VIEW periods (setting, period, soups) AS
SELECT setting, CAST(entry.key AS INTEGER), entry.value
FROM tallies, json_each(tallies.periods) AS entry;

CREATE VIEW longest_lived (setting, soup, lifetime) AS
SELECT setting, word || '_n' || json_extract(entry.value, '$[0]'), json_extract(entry.value, '$[1]')
FROM settings JOIN tallies ON setting = settings.id, json_each(tallies.longest_lived) AS entry;

CREATE VIEW unsettled (setting, soup) AS
SELECT setting, word || '_n' || entry.value
FROM settings JOIN tallies ON setting = settings.id, json_each(unsettled_examples) AS entry;
