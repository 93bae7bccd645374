-- Tables as forms. Rows are read with the caller's rights, and only stored with the extension's.

-- A cast that a user wrote must not run in the trigger, so other types go by their output function.
CREATE OR REPLACE FUNCTION topes.row_as_fields(tbl regclass, columns name[], "row" text)
RETURNS text LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('jsonb_object(%L::text[], ARRAY[%s]::text[])',
        coalesce(array_agg(attname), '{}'),
        string_agg(format(
            CASE WHEN typnamespace = 'pg_catalog'::regnamespace
                THEN $f$coalesce(to_jsonb(%s.%I) #>> '{}', '')$f$
                ELSE 'concat(%s.%I)' END,
            $3, attname), ', '))
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
    WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped AND coalesce(attname = ANY ($2), true)
      AND typcategory NOT IN ('A', 'C') AND typname NOT IN ('json', 'jsonb', 'bytea', 'xml')
$$;
COMMENT ON FUNCTION topes.row_as_fields IS 'SQL for a row''s plain columns as a submission';

CREATE OR REPLACE FUNCTION topes.store_rows(watch topes.watches, rows jsonb[]) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    -- Rows that name no user all count as the same one.
    SELECT topes.store(watch.form, watch.form_name,
        array_agg(topes.digest(0, coalesce(one ->> watch.user_column, ''))),
        array_agg(one - coalesce(watch.user_column, '')), 'public')
    FROM unnest(rows) AS one
$$;
COMMENT ON FUNCTION topes.store_rows IS 'Keeps rows of a watched table as submissions';

CREATE OR REPLACE FUNCTION topes.learn_row() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    watch topes.watches;
    fields jsonb;
BEGIN
    IF topes.has_dump_settings() THEN  -- A dump of the data alone brings the submissions too.
        RETURN NULL;
    END IF;
    FOR watch IN SELECT * FROM topes.watches
        WHERE relation = TG_RELID OR relation IN (SELECT pg_partition_ancestors(TG_RELID))
    LOOP
        EXECUTE 'SELECT ' || topes.row_as_fields(watch.relation, watch.columns, '($1)')
        INTO fields USING NEW;
        PERFORM topes.store_rows(watch, ARRAY[fields]);
    END LOOP;
    RETURN NULL;
END $$;
COMMENT ON FUNCTION topes.learn_row IS 'Trigger that learns a new row of a watched table';

CREATE OR REPLACE FUNCTION topes.learn_rows(tbl regclass, rows jsonb[]) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.require_owner($1);
    SELECT topes.store_rows(w, $2) FROM topes.watches w WHERE w.relation = $1;
$$;
COMMENT ON FUNCTION topes.learn_rows IS 'Learns rows for the owner of a watched table';

CREATE OR REPLACE FUNCTION topes.discard_watch(form bigint) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.erase(ARRAY(SELECT id FROM topes.submissions WHERE form = $1 AND NOT private));
    DELETE FROM topes.fields WHERE form = $1;
    DELETE FROM topes.watches WHERE form = $1;
$$;
COMMENT ON FUNCTION topes.discard_watch IS 'Erases the model of a watched table';

CREATE OR REPLACE FUNCTION topes.discard_dropped_watches() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.discard_watch(form) FROM (
        SELECT form FROM topes.watches
        WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = relation)
        UNION  -- A dump leaves out the watch of a dropped table, but not its submissions.
        SELECT form FROM topes.fields
        WHERE form <> topes.digest(0, form_name) AND form NOT IN (SELECT form FROM topes.watches)
    ) AS dropped
$$;
COMMENT ON FUNCTION topes.discard_dropped_watches IS 'Erases the models of tables that are gone';

CREATE OR REPLACE FUNCTION topes.rename_watches() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE topes.watches SET tbl = relation::text,
        reshaped = reshaped OR numbers IS DISTINCT FROM topes.column_numbers(relation, columns)
    WHERE (tbl <> relation::text OR numbers <> topes.column_numbers(relation, columns))
      AND EXISTS (SELECT FROM pg_class WHERE oid = relation AND relpersistence <> 't')
$$;
COMMENT ON FUNCTION topes.rename_watches IS
    'Gives each watch the name that its table has now, and notes any change in its columns';

CREATE OR REPLACE FUNCTION topes.reset_watch(
    tbl regclass, name text, user_column name, columns name[])
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM topes.require_owner(tbl);
    PERFORM topes.discard_dropped_watches();
    PERFORM topes.discard_watch(form) FROM topes.watches w WHERE w.relation = $1;
    IF (topes.watch_named(name)).relation IS NOT NULL
        OR EXISTS (SELECT FROM topes.fields WHERE form_name IN ($2, 'public.' || $2))
    THEN
        RAISE duplicate_object USING
            MESSAGE = format('form %s already exists', topes.quoted(name)),
            HINT = 'Give the table another name as a form, with form => ''name''.';
    ELSIF name IS NOT NULL THEN
        INSERT INTO topes.watches VALUES (topes.require_name('form', name),
            topes.digest(1, name), tbl::text, user_column, columns);
    END IF;
END $$;
COMMENT ON FUNCTION topes.reset_watch IS
    'Erases a table''s model and, given a name, starts another';

CREATE OR REPLACE FUNCTION @extschema@.topes_watch(
    tbl regclass, user_column name DEFAULT NULL, columns name[] DEFAULT NULL,
    form text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    batch_size CONSTANT integer := 2000;
    missing name;
    fields jsonb;
    batch jsonb[] := '{}';
BEGIN
    IF NOT EXISTS (SELECT FROM pg_class WHERE oid = tbl AND relkind IN ('r', 'p')) THEN
        RAISE wrong_object_type USING
            MESSAGE = format('%s is not a table', coalesce(tbl::text, 'NULL')),
            HINT = 'Watch a table.';
    END IF;
    SELECT wanted INTO missing FROM unnest(columns || user_column) AS wanted
    WHERE wanted NOT IN (SELECT attname FROM pg_attribute WHERE attrelid = tbl AND attnum > 0);
    IF FOUND THEN
        RAISE undefined_column USING
            MESSAGE = format('column %s of %s does not exist', topes.quoted(missing), tbl),
            HINT = 'Give the name as it is stored, without quotes.';
    END IF;
    IF columns IS NOT NULL THEN
        columns := array_remove(columns || user_column, NULL);
    END IF;
    form := coalesce(form, regexp_replace(tbl::text, '^public[.]', ''));
    -- Writers are held back until the existing rows are read, so that none is missed.
    PERFORM topes.lock_family(tbl, 'SHARE ROW EXCLUSIVE');
    PERFORM topes.reset_watch(tbl, form, user_column, columns);
    EXECUTE format('CREATE OR REPLACE TRIGGER topes_watch AFTER INSERT ON %s
        FOR EACH ROW EXECUTE FUNCTION topes.learn_row()', tbl);
    EXECUTE format('ALTER TRIGGER topes_watch ON %s DEPENDS ON EXTENSION topes', tbl);
    FOR fields IN
        EXECUTE format('SELECT %s FROM %s AS t', topes.row_as_fields(tbl, columns, 't'), tbl)
    LOOP
        batch := batch || fields;
        IF cardinality(batch) = batch_size THEN
            PERFORM topes.learn_rows(tbl, batch);
            batch := '{}';
        END IF;
    END LOOP;
    PERFORM topes.learn_rows(tbl, batch);
    RETURN form;
END $$;
COMMENT ON FUNCTION @extschema@.topes_watch IS
    'Learns a table''s rows, now and as they are inserted, and returns its name as a form';

CREATE OR REPLACE FUNCTION @extschema@.topes_unwatch(tbl regclass, erase boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM topes.lock_family(tbl, 'ACCESS EXCLUSIVE');
    EXECUTE format('DROP TRIGGER IF EXISTS topes_watch ON %s', tbl);
    IF erase THEN
        PERFORM topes.reset_watch(tbl, NULL, NULL, NULL);
    END IF;
END $$;
COMMENT ON FUNCTION @extschema@.topes_unwatch IS
    'Stops learning from a table, and may erase its model';
