-- A database of version 2. It must open in every later Hoyle, so never change it.
-- Anna threw a 2 and Ben rested, and she took both back. She threw a 6, Cleo resigned, and Ben
-- threw a 3. The tokens are annas-token and cleos-token.
PRAGMA application_id = 1215265132;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        pasted INTEGER NOT NULL,
        players TEXT NOT NULL,
        opening TEXT NOT NULL
    , free_take_back INTEGER NOT NULL DEFAULT 0, next_id TEXT);
INSERT INTO "tables" VALUES('watchers-token','2026-12-25 19:27:12',0,'[{"seat": "anna", "name": "\u00c4iti", "bot": null}, {"seat": "ben", "name": "", "bot": "random"}, {"seat": "cleo", "name": "", "bot": null}]','{
 "format": "hoyle-save",
 "version": 1,
 "rules": [{"name": "<text>", "text": "game \"Tally\"\nseats anna, ben, cleo\nvar total = 0\naction throw:\n    roll die: 1..6\n    add die to total\naction rest:\n    say \"{me} rests.\"\nflow:\n    take turns: choose throw, rest\n"}],
 "settings": {},
 "seats": ["anna", "ben", "cleo"],
 "chance": "manual",
 "generator": {"start": "e220a8397b1dcdaf", "now": "e220a8397b1dcdaf"},
 "steps": [
  {}
 ],
 "checksums": {"rules": "9ead5e49", "settings": "a3a6bf43", "seats": "dcced2a9", "chance": "d8661642", "generator": "6bcc3d30", "steps": "eaa7fafc"}
}
',1,NULL);
CREATE TABLE tokens (
        digest TEXT PRIMARY KEY,
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        seat TEXT NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "tokens" VALUES('890d6dfdb8a68c63b96b7fec380bf39b43c1f7c44b809795749a050cc9440058','watchers-token','cleo');
INSERT INTO "tokens" VALUES('d6e7fc79abc8d09cea5d6a11534b7380daa9de8fbf219c03bf7346f24a4fbceb','watchers-token','anna');
CREATE TABLE turns (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        version INTEGER NOT NULL,
        seat TEXT,
        move TEXT,
        outcomes TEXT, snapshot TEXT, played TEXT,
        PRIMARY KEY (table_id, version)
    ) WITHOUT ROWID;
INSERT INTO "turns" VALUES('watchers-token',0,NULL,NULL,'[]',NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',1,'anna','throw','["roll 2"]',NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',2,'ben','rest','[]',NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',3,'anna',NULL,NULL,NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',4,'anna',NULL,NULL,NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',5,'anna','throw','["roll 6"]',NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',6,'cleo',NULL,'[]',NULL,'2026-12-25 19:27:12');
INSERT INTO "turns" VALUES('watchers-token',7,'ben','throw','["roll 3"]',NULL,'2026-12-25 19:27:12');
CREATE INDEX tokens_by_table ON tokens (table_id);
COMMIT;
