-- Keeping stored rows and formats in agreement. An edit holds off the writers of the tables that
-- are known to use the format, checks their rows, and is refused if one would be invalid.

-- An edit cannot see a guard that is not yet committed, so it takes turns with topes_enforce.
CREATE OR REPLACE FUNCTION topes.hold_off_edits() RETURNS void
LANGUAGE sql
RETURN pg_advisory_xact_lock_shared('topes.formats'::regclass::integer, 0);
COMMENT ON FUNCTION topes.hold_off_edits IS 'Makes edits of formats wait for this transaction';

CREATE OR REPLACE FUNCTION topes.guarded_tables(fmt text)
RETURNS TABLE (tbl regclass, guard name, validated boolean, shown text, breach text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH uses AS (
        SELECT DISTINCT classid, objid FROM topes.uses() u
        WHERE coalesce(u.fmt = $1 COLLATE "C", true)
    ), checks AS (
        SELECT c.*, format('NOT (%s)', pg_get_expr(conbin, conrelid)) AS breach
        FROM uses JOIN pg_constraint c ON classid = c.tableoid AND objid = c.oid
    ), guards (tbl, guard, validated, shown, breach) AS (
        SELECT conrelid, conname, convalidated,
            (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
             WHERE attrelid = conrelid AND attnum = ANY (conkey) AND attnum > 0),
            -- What topes_enforce adds would raise at the first row, and so could not count them.
            coalesce(
                (SELECT 'NOT ' || topes.passing($1, format('%I::text', col), threshold)
                 FROM topes.enforced
                 WHERE managed AND (tbl, name, method) = (conrelid, conname, 'check')),
                breach)
        FROM checks
        UNION ALL
        SELECT tbl, conname, convalidated, quote_ident(col), condition
        FROM checks, topes.domain_columns(contypid, 'value IS NOT NULL AND ' || breach)
        WHERE contypid <> 0
        UNION ALL
        SELECT tgrelid, tgname, false, NULL, NULL
        FROM uses JOIN pg_trigger t ON classid = t.tableoid AND objid = t.oid
    )
    SELECT guards.* FROM guards JOIN pg_class c ON c.oid = tbl
    WHERE relkind = 'r' AND relpersistence <> 't' ORDER BY tbl, guard
$$;
COMMENT ON FUNCTION topes.guarded_tables IS
    'The stored tables that may check by a format, each with the condition for a row that fails';

CREATE OR REPLACE FUNCTION topes.passing(
    fmt text, expression text, threshold float8, is_bulk text DEFAULT 'true')
RETURNS text LANGUAGE sql STABLE
RETURN format('(CASE WHEN %s THEN topes.inlined(%L, %L, %s) ELSE topes.gate(%2$L, %4$s) END %5$s)',
    is_bulk, topes.key(fmt), fmt, expression,
    CASE WHEN threshold > 0 THEN format('>= %L::float8', threshold) ELSE '> ''0''::float8' END);
COMMENT ON FUNCTION topes.passing IS 'The condition for a value that enforcement lets in';

CREATE OR REPLACE FUNCTION topes.census(source text, shown text, breach text) RETURNS text
LANGUAGE sql STABLE
RETURN format($$
    SELECT format('%%s %%s: %%s%%s.',
        max(total),
        CASE max(total) WHEN 1 THEN 'row fails' ELSE 'rows fail' END,
        string_agg(topes.quoted(coalesce(value, 'NULL'))
            || CASE WHEN count > 1 THEN format(' (%%s rows)', count) ELSE '' END, ', '),
        CASE WHEN max(total) > sum(count) THEN ' and more' END)
    FROM (
        SELECT topes.beginning(concat_ws(', ', %s), 255) COLLATE "C" AS value,
            count(*), sum(count(*)) OVER () AS total
        FROM %s WHERE %s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10) AS commonest
    HAVING count(*) > 0$$, coalesce(shown, 'ctid'), source, breach);
COMMENT ON FUNCTION topes.census IS
    'A query for a sentence on the rows that meet a condition, which gives no row if none does';

-- A constraint can call any function of its table's owner, so it must run with that role's rights
-- and no more. The block is always rolled back, with whatever such a function did.
CREATE OR REPLACE FUNCTION topes.ask_as_owner(
    tbl regclass, shown text, breach text, OUT answer text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    relation pg_class := (SELECT c FROM pg_class c WHERE oid = tbl);
    source text := 'ONLY ' || tbl;
BEGIN
    -- A superuser's view shows the owner the rows that it has hidden from itself.
    IF relation.relforcerowsecurity THEN
        EXECUTE format('CREATE VIEW topes.fleeting AS SELECT *, tableoid, ctid FROM %s; '
            'GRANT SELECT ON topes.fleeting TO %s', source, relation.relowner::regrole);
        source := 'topes.fleeting';
    END IF;
    CREATE FUNCTION topes.fleeting(query text, OUT answer text) LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN EXECUTE query INTO answer; END';
    EXECUTE format('ALTER FUNCTION topes.fleeting OWNER TO %s', relation.relowner::regrole);
    EXECUTE 'SELECT topes.fleeting($1)' INTO answer USING topes.census(source, shown, breach);
    RAISE SQLSTATE 'TPUND';
EXCEPTION
    WHEN SQLSTATE 'TPUND' THEN
    WHEN check_violation OR data_exception OR raise_exception OR undefined_object
      OR program_limit_exceeded THEN
        answer := format('A row fails: %s.', SQLERRM);
    WHEN undefined_function OR undefined_table THEN
        answer := format('The constraint fails as it would in a restore, with no search_path: %s. '
            'Qualify the names in the functions that it calls.', SQLERRM);
END $$;
COMMENT ON FUNCTION topes.ask_as_owner IS 'Runs a census of all of a table''s rows, as its owner';

CREATE OR REPLACE FUNCTION topes.begin_edit(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
        RAISE invalid_transaction_state USING
            MESSAGE = format('format %s cannot be changed at this isolation level',
                topes.quoted(fmt)),
            DETAIL = 'The transaction would not see the newest rows that depend on the format.',
            HINT = 'Change it after BEGIN ISOLATION LEVEL READ COMMITTED.';
    END IF;
    PERFORM pg_advisory_xact_lock('topes.formats'::regclass::integer, 0);
END $$;
COMMENT ON FUNCTION topes.begin_edit IS 'Waits until an edit can see all the guards and rows';

CREATE OR REPLACE FUNCTION topes.hold_off_writers(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT topes.lock(ARRAY(SELECT DISTINCT tbl FROM topes.guarded_tables(fmt)), 'SHARE') THEN
        RAISE WARNING USING
            MESSAGE = format('the tables that use format %s are never all free at once',
                topes.quoted(fmt)),
            DETAIL = 'Their stored rows are checked, but not those written during the change.',
            HINT = 'To check those afterwards, use topes_audit.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.hold_off_writers IS 'Locks the tables that may check by a format';

CREATE OR REPLACE FUNCTION topes.require_unused(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    users text := (SELECT string_agg(pg_describe_object(classid, objid, 0), ', ' ORDER BY objid)
                   FROM topes.uses() u WHERE u.fmt = $1 COLLATE "C");
BEGIN
    IF users IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = format('format %s is in use', topes.quoted(fmt)),
            DETAIL = format('It is used by %s.', users),
            HINT = 'Remove those first; topes_release removes what topes_enforce added.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.require_unused IS 'Raises if something names the format';

CREATE OR REPLACE FUNCTION topes.require_rows_to_pass(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    g record;
    failures text;
BEGIN
    FOR g IN SELECT * FROM topes.guarded_tables(fmt) WHERE validated LOOP
        failures := topes.ask_as_owner(g.tbl, g.shown, g.breach);
        IF failures IS NOT NULL THEN
            RAISE USING
                ERRCODE = CASE WHEN topes.english_if_saved(fmt) IS NULL
                    THEN '2BP01' ELSE '23514' END,
                MESSAGE = format('changing format %s would leave rows of %s breaking constraint %s',
                    topes.quoted(fmt), g.tbl, topes.quoted(g.guard)),
                DETAIL = CASE WHEN topes.may_read_all(g.tbl) THEN failures
                    ELSE 'The rows are shown only to a role that may read them all.' END,
                HINT = 'Fix those rows first, or add the constraint again as NOT VALID; '
                       'topes_enforce does that with new_rows_only => true.';
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION topes.require_rows_to_pass IS
    'Raises if a stored row breaks a validated constraint that may check by the format';

-- The planner takes the searches of the catalogs for long ones, and would spend a second on JIT.
CREATE OR REPLACE FUNCTION topes.change(fmt text, english text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    earlier text := topes.english_if_saved(fmt);
    -- A subscriber follows an edit that the publisher has checked and numbered. To refuse it would
    -- stop all replication.
    is_own_edit boolean := earlier IS NOT NULL
        AND current_setting('session_replication_role') <> 'replica';
BEGIN
    IF EXISTS (SELECT FROM topes.strays()) THEN
        PERFORM topes.regenerate();
    END IF;
    IF earlier IS NOT DISTINCT FROM english THEN
        RETURN;
    ELSIF is_own_edit THEN
        PERFORM topes.begin_edit(fmt);
    END IF;
    IF english IS NULL THEN
        PERFORM topes.require_unused(fmt);
    END IF;
    PERFORM topes.generate(topes.key(fmt), english);
    PERFORM topes.pack_format(topes.key(fmt), english, gained => ARRAY[earlier]);
    IF is_own_edit THEN
        -- The tables are locked last, so that nothing else is waited for while writers wait.
        PERFORM topes.hold_off_writers(fmt);
        PERFORM topes.require_rows_to_pass(fmt);
        INSERT INTO topes.versions
        SELECT fmt, coalesce(max(version), 0) + 1, earlier, now(), topes.caller()
        FROM topes.versions WHERE name = fmt COLLATE "C";
    END IF;
END $$;
COMMENT ON FUNCTION topes.change IS
    'Creates, edits or (for NULL) drops a format''s functions, safely';
