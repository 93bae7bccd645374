-- Release 0.1.0 compared one user's private values with another's. Its links come back with its
-- dumps, so they are known by these defaults: with no audience, nothing reads or tries them, and
-- the next topes_map deletes them.
ALTER TABLE topes.links
    ADD COLUMN audience bigint,
    ADD COLUMN on_trial boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT links_pkey,
    ADD UNIQUE (field, other, audience),
    REPLICA IDENTITY FULL;
COMMENT ON COLUMN topes.links.audience IS 'Who may know of it: one author, or topes.everyone()';
COMMENT ON COLUMN topes.links.on_trial IS 'Whether both forms can be believed about their users';

ALTER TABLE topes.cells
    ADD COLUMN hearsay boolean NOT NULL DEFAULT false,
    ADD COLUMN witness bigint;
ALTER TABLE topes.trials ADD COLUMN witness bigint;
COMMENT ON COLUMN topes.cells.hearsay IS 'Whether its writer had no right to speak for its author';
COMMENT ON COLUMN topes.cells.witness IS 'Who counts toward a quorum, if not the author';
COMMENT ON COLUMN topes.trials.witness IS 'Who counts toward a quorum, if not the author';

DROP VIEW IF EXISTS topes.untried_links;
DROP FUNCTION IF EXISTS topes.contexts(bigint, text, jsonb, bigint, boolean, text, text),
    topes.store(bigint, text, bigint[], jsonb[], text);
