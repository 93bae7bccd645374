-- What a dump must bring back before any table's rows. sql/27_parcels.sql says how.
CREATE SCHEMA _topes;
COMMENT ON SCHEMA _topes IS 'Data of the topes extension that a dump writes out with the schema';

-- A published table refuses DELETE unless it has a replica identity, and these have no key.
ALTER TABLE topes.cells REPLICA IDENTITY FULL;
ALTER TABLE topes.fields REPLICA IDENTITY FULL;
ALTER TABLE topes.trials REPLICA IDENTITY FULL;

-- A watch is dumped with its table's name, as text. A regclass could not be loaded where the table
-- is missing, and would take all the other watches with it. The table is then looked up in a
-- generated column, since that is worked out even in a restore that has turned triggers off.
CREATE FUNCTION topes.own_table(name text) RETURNS regclass
LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN (SELECT oid FROM pg_class
            WHERE oid = to_regclass(name) AND pg_has_role(relowner, 'USAGE'));
END $$;
COMMENT ON FUNCTION topes.own_table IS 'The table with this name, if the current role owns it';

ALTER TABLE topes.watches DROP CONSTRAINT watches_tbl_key, ALTER tbl TYPE text COLLATE "C";
ALTER TABLE topes.watches
    ADD relation regclass GENERATED ALWAYS AS (topes.own_table(tbl)) STORED UNIQUE;
-- The name of a dropped table could be another table's after a restore.
SELECT pg_catalog.pg_extension_config_dump('topes.watches', $$WHERE relation::oid IN (
    SELECT oid FROM pg_catalog.pg_class WHERE relpersistence <> 't')$$);

DROP FUNCTION IF EXISTS
    topes.score(text, text, text), topes.score(text, text, anyelement),
    topes.shortcut(text, text), topes.shortcut(text, anyelement), topes.define_shortcut,
    topes.define_buckets, topes.define, topes.redirect, topes.generate,
    topes.discard, topes.generated_functions, topes.ask_as_owner, topes.located,
    topes.run_gate;
