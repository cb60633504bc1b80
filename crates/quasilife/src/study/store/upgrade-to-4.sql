CREATE TABLE tilings (
    word       TEXT PRIMARY KEY,
    definition TEXT NOT NULL
);
