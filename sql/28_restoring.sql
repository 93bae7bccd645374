-- A restore reproduces its source.
--
-- It checks every row against its constraints, and loses the whole table if one fails. Rows can
-- outlive the format that let them in, since an edit cannot find every use of a format. So in a
-- restore a value is also judged by the format's earlier versions.

-- Any role can make a dump's settings, so it must also be one that could revert the format anyway.
-- A query keeps its true scores, and so does the one that fills a materialized view.
CREATE OR REPLACE FUNCTION topes.is_restoring() RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ddl text := nullif(current_setting('topes.ddl', true), '');  -- topes.before_ddl sets it.
BEGIN
    IF NOT (topes.has_dump_settings()
        AND has_table_privilege(topes.caller(), 'topes.formats', 'UPDATE'))
    THEN
        RETURN false;
    ELSIF ddl IS NOT NULL THEN
        RETURN ddl <> 'REFRESH MATERIALIZED VIEW';
    ELSIF pg_current_xact_id_if_assigned() IS NOT NULL THEN  -- Rows have been written already.
        RETURN true;
    END IF;
    RETURN EXISTS (SELECT FROM topes.tables_being_written());
END $$;
COMMENT ON FUNCTION topes.is_restoring IS 'Whether the statement at work is loading part of a dump';

-- A value that only an earlier version accepts scores NULL, which passes a constraint that wants a
-- score of 0 as well as one that wants more. A questionable one has its best score.
CREATE OR REPLACE FUNCTION topes.restored_score(key text, fmt text, value text, INOUT score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    earlier jsonb := topes.read_parcel('format_' || key) -> 'earlier';
    best float8;
BEGIN
    IF score < 0 THEN
        -- A dump of a few tables has no formats. Its rows passed their checks once.
        score := CASE WHEN to_regproc(topes.routine('gate', key)) IS NULL AND topes.is_restoring()
            THEN 1 ELSE topes.run_gate(key, fmt, value) END;
    END IF;
    IF earlier IS NULL THEN  -- A dump of 0.1.0 has no parcels, to tell what was accepted before.
        best := CASE score WHEN 0 THEN 1 END;
    ELSIF score < 1 THEN
        SELECT max(topes.match(english, $3)) INTO best
        FROM jsonb_array_elements_text(earlier) AS english;
    END IF;
    IF best > score AND topes.is_restoring() THEN
        score := CASE WHEN score > 0 THEN best END;
    END IF;
END $$;
COMMENT ON FUNCTION topes.restored_score IS
    'What a score below 1 from topes.search becomes in a connection that has a dump''s settings';

CREATE OR REPLACE FUNCTION topes.receive(parcel regtype) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    label text := (SELECT typname FROM pg_type WHERE oid = parcel);
    key text := substring(label FROM '^format_(.*_[0-9a-f]{16})$');
    english text := topes.read_parcel('format_' || key) ->> 'format';
BEGIN
    IF english IS NULL OR english = topes.compiled_english(key) THEN
        RETURN;
    ELSIF NOT has_table_privilege(topes.caller(), 'topes.formats', 'UPDATE') THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('role %s may not change formats', topes.quoted(topes.caller())),
            HINT = 'Restore as a role that may change the table topes.formats.';
    END IF;
    EXECUTE format('ALTER DOMAIN %s OWNER TO pg_database_owner', parcel);
    -- The format's row comes later in the dump. If there is one already, this is an edit.
    UPDATE topes.formats SET format = english WHERE topes.key(name) = key COLLATE "C";
    IF NOT FOUND THEN
        PERFORM topes.generate(key, english);
    END IF;
END $$;
COMMENT ON FUNCTION topes.receive IS 'Compiles the format in a parcel that a restore has created';

-- A dump made with --disable-triggers turns a table's triggers off, loads it, and turns them on in
-- the plain way. That would keep them from firing on a subscriber.
CREATE OR REPLACE FUNCTION topes.rearm(tbl regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    arming text := (
        SELECT string_agg(format('ENABLE ALWAYS TRIGGER %I', tgname), ', ') FROM pg_trigger
        WHERE tgrelid = tbl AND tgenabled = 'O' AND (
            tgfoid = 'topes.admit_change'::regproc OR topes.is_member('pg_class', tbl)
                AND topes.is_member('pg_proc', tgfoid)));
BEGIN
    IF arming IS NOT NULL THEN
        EXECUTE format('ALTER TABLE %s %s', tbl, arming);
        IF tbl = 'topes.formats'::regclass THEN
            PERFORM topes.change(name, format) FROM topes.formats;
        ELSIF tbl = 'topes.versions'::regclass THEN
            PERFORM topes.pack_versions(name) FROM topes.versions GROUP BY name;
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION topes.rearm IS
    'Sets the extension''s triggers on a table to fire always, and makes up for what they missed';
