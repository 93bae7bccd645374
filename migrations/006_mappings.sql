-- Release 0.1.0 also drew mappings from private values. Its links come back with its dumps, so they
-- are known by these defaults: nothing reads or tries them, and the next topes_map deletes them.
ALTER TABLE topes.links
    ADD COLUMN shareable boolean NOT NULL DEFAULT false,
    ADD COLUMN on_trial boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN topes.links.shareable IS 'Whether it was drawn only from what anyone may know';
COMMENT ON COLUMN topes.links.on_trial IS 'Whether both forms can be believed about their users';

DROP VIEW IF EXISTS topes.untried_links;
DROP FUNCTION IF EXISTS topes.contexts(bigint, text, jsonb, bigint, boolean, text, text);
