ALTER TABLE flights ADD COLUMN examples TEXT NOT NULL DEFAULT '{}'; -- {fate: {number, seed}, ...}
ALTER TABLE flights ADD COLUMN cut_short INTEGER NOT NULL DEFAULT 0;
