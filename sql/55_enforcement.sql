-- Enforcing a format on a column. The constraint or trigger calls the format's compiled score, and
-- only a value that falls short goes any further.

CREATE OR REPLACE FUNCTION topes.admit(
    fmt text, value text, tbl regclass, col name, guard name, threshold float8, warn boolean)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    score float8 := topes.look_up(fmt, value);
    complaint record;
BEGIN
    IF score = 0 OR score < threshold THEN
        PERFORM topes.refuse(fmt, value, tbl, col, guard);
    ELSIF warn AND score < 1 THEN
        complaint := topes.complaint(fmt, value, tbl, col);
        RAISE WARNING USING
            MESSAGE = format('%s is questionable for format %s',
                complaint.subject, topes.quoted(fmt)),
            DETAIL = complaint.reason;
    END IF;
    RETURN true;
END $$;
COMMENT ON FUNCTION topes.admit IS 'Refuses a value of a column, warns of it, or lets it in';

-- The column is looked up, since it may have been renamed. So may the constraint.
CREATE OR REPLACE FUNCTION topes.admit_row(
    fmt text, value text, tbl oid, guard text, threshold float8, warn boolean)
RETURNS boolean LANGUAGE plpgsql STABLE STRICT COST 1 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    col name;
BEGIN
    SELECT attname, conname INTO col, guard
    FROM pg_constraint
    JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey) AND attnum > 0
    WHERE conrelid = tbl AND conname = guard::name COLLATE "C";
    IF NOT FOUND THEN
        SELECT e.col, e.name INTO col, guard FROM topes.enforced e
        WHERE e.tbl = admit_row.tbl AND e.fmt = admit_row.fmt COLLATE "C" AND managed;
    END IF;
    RETURN topes.admit(fmt, value, CASE WHEN FOUND THEN tbl END, col, guard::name, threshold, warn);
END $$;
COMMENT ON FUNCTION topes.admit_row IS 'What a constraint from topes_enforce calls for a low score';

CREATE OR REPLACE FUNCTION topes.admit_change() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    col name := topes.trigger_column(TG_RELID, TG_NAME);
    value text := topes.cell(TG_RELID, col, NEW);
BEGIN
    IF TG_OP = 'UPDATE' THEN
        IF value COLLATE "C" = topes.cell(TG_RELID, col, OLD) THEN
            RETURN NULL;
        END IF;
    END IF;
    PERFORM topes.admit(
        TG_ARGV[0], value, TG_RELID, col, TG_NAME, TG_ARGV[1]::float8, TG_ARGV[2]::boolean);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION topes.admit_change IS 'What a trigger from topes_enforce calls for a low score';

CREATE OR REPLACE FUNCTION topes.require_column_to_pass(
    tbl regclass, col name, fmt text, threshold float8)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    value text := topes.as_text(tbl, col);
    failures text;
BEGIN
    -- The block is rolled back, to let go of the scan's lock. Two transactions that each held one
    -- would deadlock when they came to alter the table.
    BEGIN
        EXECUTE topes.census(tbl::text, value, format('CASE WHEN %s THEN true ELSE NOT %s END',
            topes.too_long(value), topes.passing(fmt, value, threshold))) INTO failures;
        RAISE SQLSTATE 'TPUND';
    EXCEPTION WHEN SQLSTATE 'TPUND' THEN
    END;
    IF failures IS NOT NULL THEN
        RAISE check_violation USING
            MESSAGE = format('column %s of %s has values that do not match format %s',
                topes.quoted(col), tbl, topes.quoted(fmt)),
            DETAIL = failures,
            HINT = format('Nothing was changed. '
                'To list them: SELECT * FROM topes_audit(%L, %L, %L); '
                'To enforce on new rows only, add new_rows_only => true.', tbl, col, fmt);
    END IF;
END $$;
COMMENT ON FUNCTION topes.require_column_to_pass IS
    'Raises if enforcement would refuse a stored value';

CREATE OR REPLACE FUNCTION topes.release(tbl regclass, col name) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    guard record;
BEGIN
    SELECT method, name INTO guard FROM topes.enforced e
    WHERE (e.tbl, e.col) = (release.tbl, release.col) AND managed AND NOT inherited;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    PERFORM topes.lock_family(tbl, 'ACCESS EXCLUSIVE');
    EXECUTE format(CASE guard.method WHEN 'check' THEN 'ALTER TABLE %s DROP CONSTRAINT %I'
        ELSE 'DROP TRIGGER %2$I ON %1$s' END, tbl, guard.name);
    RETURN true;
END $$;
COMMENT ON FUNCTION topes.release IS 'Removes what topes_enforce added to a column, if anything';

CREATE OR REPLACE FUNCTION topes.free_name(tbl regclass, col name) RETURNS name
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    family oid[] := ARRAY(SELECT oid FROM topes.family(tbl));
    guard name := 'topes_' || col;
    tries integer := 1;
BEGIN
    WHILE EXISTS (SELECT FROM pg_constraint WHERE conrelid = ANY (family) AND conname = guard)
       OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = ANY (family) AND tgname = guard) LOOP
        tries := tries + 1;
        guard := format('topes%s_%s', tries, col);  -- The end of a long name is cut off.
    END LOOP;
    RETURN guard;
END $$;
COMMENT ON FUNCTION topes.free_name IS 'A name for a column''s constraint or trigger';

CREATE OR REPLACE FUNCTION topes.method_for(tbl regclass, method text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    method := coalesce(method, CASE WHEN topes.is_remote(tbl) THEN 'trigger' ELSE 'check' END);
    IF method NOT IN ('check', 'trigger') THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('there is no enforcement method %s', topes.quoted(method)),
            HINT = 'Use ''check'' or ''trigger''.';
    ELSIF method = 'check' AND topes.is_remote(tbl) THEN
        RAISE wrong_object_type USING
            MESSAGE = format('%s has rows in a foreign table, where no CHECK is enforced', tbl),
            HINT = 'Use method => ''trigger'' here, and a CHECK on each shard.';
    ELSIF method = 'trigger'
      AND EXISTS (SELECT FROM topes.family(tbl) WHERE oid <> tbl AND NOT relispartition) THEN
        RAISE wrong_object_type USING
            MESSAGE = format('%s has child tables, which would not inherit a trigger', tbl),
            HINT = 'Use method => ''check'', or enforce the format on each child.';
    END IF;
    RETURN method;
END $$;
COMMENT ON FUNCTION topes.method_for IS 'The enforcement method, if it can cover the whole table';

CREATE OR REPLACE FUNCTION @extschema@.topes_enforce(
    tbl regclass, col name, fmt text, method text DEFAULT NULL, threshold float8 DEFAULT 0,
    warn boolean DEFAULT false, new_rows_only boolean DEFAULT false)
RETURNS name LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET client_min_messages = error  -- No warning for each stored row.
AS $$
DECLARE
    value text := topes.as_text(tbl, col);
    trips_at float8 := CASE WHEN warn THEN 1 ELSE threshold END;
    guard name;
BEGIN
    IF num_nulls(fmt, threshold, warn, new_rows_only) > 0 THEN
        RAISE null_value_not_allowed USING
            MESSAGE = 'the format or an option is NULL', HINT = 'Give it a value.';
    ELSIF threshold NOT BETWEEN 0 AND 1 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('the threshold %s is not a score', threshold),
            HINT = 'Give a threshold from 0 to 1.';
    END IF;
    method := topes.method_for(tbl, method);
    PERFORM topes.hold_off_edits();
    PERFORM topes.english(fmt);
    -- PostgreSQL checks the rows again for a constraint, so nothing need wait for the first scan.
    IF method = 'check' AND NOT new_rows_only THEN
        PERFORM topes.require_column_to_pass(tbl, col, fmt, threshold);
    END IF;
    PERFORM topes.release(tbl, col);
    PERFORM topes.lock_family(
        tbl, CASE method WHEN 'check' THEN 'ACCESS EXCLUSIVE' ELSE 'SHARE ROW EXCLUSIVE' END);
    PERFORM topes.release(tbl, col);  -- What another call added while this one waited.
    IF method = 'trigger' AND NOT new_rows_only THEN
        PERFORM topes.require_column_to_pass(tbl, col, fmt, threshold);
    END IF;
    guard := topes.free_name(tbl, col);
    IF method = 'check' THEN
        EXECUTE format(
            'ALTER TABLE %s ADD CONSTRAINT %I
             CHECK (%s OR topes.admit_row(%L, %s, tableoid, %2$L, %6$L, %7$L)) %8$s',
            tbl, guard, topes.passing(fmt, value, trips_at, 'topes.is_bulk()'),
            fmt, value, threshold, warn, CASE WHEN new_rows_only THEN 'NOT VALID' END);
    ELSE
        -- AFTER, to see the row as other triggers leave it; ALWAYS, to hold on a subscriber.
        EXECUTE format(
            'CREATE TRIGGER %1$I AFTER INSERT OR UPDATE ON %2$s FOR EACH ROW WHEN (NOT %3$s)
             EXECUTE FUNCTION topes.admit_change(%4$L, %5$L, %6$L);
             ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$I',
            guard, tbl, topes.passing(fmt, 'NEW.' || value, trips_at, 'topes.is_bulk()'),
            fmt, threshold, warn);
    END IF;
    RETURN guard;
END $$;
COMMENT ON FUNCTION @extschema@.topes_enforce IS
    'Makes a column refuse values that do not match a format, and returns the constraint''s name';

CREATE OR REPLACE FUNCTION @extschema@.topes_release(tbl regclass, col name) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM topes.type_of(tbl, col);
    IF NOT topes.release(tbl, col) THEN
        RAISE undefined_object USING
            MESSAGE = format('topes_enforce has added nothing to column %s of %s',
                topes.quoted(col), tbl),
            HINT = 'To see what is enforced where: SELECT * FROM topes.enforced;';
    END IF;
END $$;
COMMENT ON FUNCTION @extschema@.topes_release IS 'Removes what topes_enforce added to a column';
