-- A row for each setting that takes off gliders.
CREATE TABLE flights (
    setting  INTEGER PRIMARY KEY REFERENCES settings ON DELETE CASCADE,
    distance INTEGER NOT NULL,
    cap      INTEGER NOT NULL,
    fates    TEXT NOT NULL, -- {fate: soups, ...}
    gliders  TEXT NOT NULL  -- {species: {count, ...}, ...}
);

CREATE VIEW fates (setting, fate, soups) AS
SELECT setting, entry.key, entry.value
FROM flights, json_each(flights.fates) AS entry;

CREATE VIEW gliders (setting, species, count, speed, pattern, example) AS
SELECT setting, entry.key, json_extract(entry.value, '$.count'),
       json_extract(entry.value, '$.length') / 1e6 / json_extract(entry.value, '$.generations'),
       json_extract(entry.value, '$.first.word'), json_extract(entry.value, '$.first.soup.number')
FROM flights, json_each(flights.gliders) AS entry;

-- What has been done of each search of rules, part by part.
CREATE TABLE scans (
    scan     TEXT NOT NULL,
    part     INTEGER NOT NULL,
    result   TEXT NOT NULL, -- JSON
    checksum INTEGER NOT NULL,
    PRIMARY KEY (scan, part)
);
