CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('revision', random());

-- One row for each distinct image file, however many photos or concepts show it.
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,  -- of the original's bytes
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    fingerprint BLOB NOT NULL
);

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    picture_id INTEGER NOT NULL REFERENCES pictures,
    service TEXT NOT NULL,
    lat REAL,
    lon REAL,
    owner TEXT,
    author TEXT,
    taken TEXT,
    title TEXT,
    tags TEXT NOT NULL,  -- JSON list
    license TEXT,
    license_url TEXT,
    url TEXT,
    columns TEXT NOT NULL,  -- JSON object
    note TEXT,
    standing TEXT NOT NULL DEFAULT 'counted' CHECK (standing IN ('counted', 'excluded', 'distinct'))
);
CREATE INDEX photos_by_picture ON photos (picture_id);
CREATE INDEX photos_by_owner ON photos (owner);
CREATE INDEX photos_by_service ON photos (service);

CREATE TABLE excluded_owners (owner TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE concepts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,  -- the name without case
    drawn INTEGER NOT NULL,
    photos INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT (random())
);

CREATE TABLE members (
    concept_id INTEGER NOT NULL REFERENCES concepts ON DELETE CASCADE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    predicted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (concept_id, photo_id)
) WITHOUT ROWID;
CREATE INDEX members_by_photo ON members (photo_id);

-- `name` holds the kind, its version and the model that made the row.
CREATE TABLE features (
    name TEXT NOT NULL,
    picture_id INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    row BLOB NOT NULL,  -- little-endian float32
    UNIQUE (name, picture_id)
);
CREATE INDEX features_by_picture ON features (picture_id);

CREATE TABLE models (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    photos INTEGER NOT NULL,  -- how many it learned from
    array BLOB NOT NULL  -- a .npy file
);

-- Results are cached under revisions, so no writer can leave a stale one. They are random, not
-- counted, so that two copies of a library never share one after they part.
CREATE TRIGGER member_added AFTER INSERT ON members BEGIN
    UPDATE concepts SET revision = random(), photos = photos + 1 WHERE id = new.concept_id;
END;
CREATE TRIGGER member_removed AFTER DELETE ON members BEGIN
    UPDATE concepts SET revision = random(), photos = photos - 1 WHERE id = old.concept_id;
END;
CREATE TRIGGER member_changed AFTER UPDATE ON members BEGIN
    UPDATE concepts SET revision = random(), photos = photos - 1 WHERE id = old.concept_id;
    UPDATE concepts SET revision = random(), photos = photos + 1 WHERE id = new.concept_id;
END;
CREATE TRIGGER photo_changed AFTER UPDATE ON photos BEGIN
    UPDATE concepts SET revision = random()
    WHERE id IN (SELECT concept_id FROM members WHERE photo_id = new.id);
    UPDATE meta SET value = random() WHERE key = 'revision';
END;
CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
    UPDATE meta SET value = random() WHERE key = 'revision';
END;
CREATE TRIGGER photo_removed AFTER DELETE ON photos BEGIN
    UPDATE meta SET value = random() WHERE key = 'revision';
END;
CREATE TRIGGER concept_changed AFTER UPDATE OF revision ON concepts BEGIN
    UPDATE meta SET value = random() WHERE key = 'revision';
END;
CREATE TRIGGER owner_excluded AFTER INSERT ON excluded_owners BEGIN
    UPDATE photos SET owner = owner WHERE owner = new.owner;
END;
CREATE TRIGGER owner_restored AFTER DELETE ON excluded_owners BEGIN
    UPDATE photos SET owner = owner WHERE owner = old.owner;
END;

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    parameters TEXT NOT NULL,  -- JSON object
    state TEXT NOT NULL DEFAULT 'waiting',
    starts INTEGER NOT NULL DEFAULT 0,
    step TEXT NOT NULL DEFAULT '',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    seconds_left REAL,
    result TEXT NOT NULL DEFAULT 'null',  -- JSON
    error TEXT,
    updated REAL NOT NULL  -- Unix time
);

-- What an unfinished job has learned, so that it can go on where it stopped.
CREATE TABLE job_notes (
    job_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    key TEXT NOT NULL,
    value BLOB NOT NULL,  -- compressed JSON
    UNIQUE (job_id, key)
);

-- Photos that were imported without a concept. Deleting a concept never frees them.
CREATE TABLE loose_photos (photo_id INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE);
