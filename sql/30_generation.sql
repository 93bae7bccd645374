-- Writing the generated functions. Only the catalog's triggers call these.
--
-- topes.score(fmt, value) picks a bucket by the last digit of the format's key, and the bucket
-- picks score_KEY. For a constant name the planner folds both choices away and inlines the rest.
-- For a name from a column, topes.key looks too costly to repeat, so a bucket is not inlined, and
-- is planned only if a row needs it. A name that is missing from its bucket is looked up slowly,
-- so the buckets matter for speed alone.

CREATE OR REPLACE FUNCTION topes.define(signature text, definition text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION %s %s', signature, definition);
    EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', signature);
    -- Not a member of the extension, so it is dumped; but it is dropped with it.
    EXECUTE format('ALTER FUNCTION %s DEPENDS ON EXTENSION topes', signature);
END $$;
COMMENT ON FUNCTION topes.define IS 'Creates or replaces a generated function';

CREATE OR REPLACE FUNCTION topes.define_choice(signature text, selector text, arms text)
RETURNS void LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.define(signature, format(
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN %s',
        coalesce('CASE ' || selector || ' COLLATE "C" ' || arms || ' ELSE topes.look_up(fmt, value) END',
                 'topes.look_up(fmt, value)')))
$$;
COMMENT ON FUNCTION topes.define_choice IS 'Creates or replaces a function that picks a format';

CREATE OR REPLACE FUNCTION topes.rebuild_bucket(digit text, leaving_out text DEFAULT NULL)
RETURNS void LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.define_choice(
        topes.routine('bucket', digit) || '(key text, fmt text, value text)', 'key',
        string_agg(format('WHEN %L THEN %s(value)', key, topes.routine('score', key)), ' ' ORDER BY key))
    FROM pg_proc, substring(proname FROM '^score_(.*_[0-9a-f]{16})$') AS key
    WHERE pronamespace = 'topes'::regnamespace AND right(key, 1) = digit
      AND key IS DISTINCT FROM leaving_out
      -- An old snapshot may still show a function that has been dropped.
      AND to_regprocedure(topes.routine('score', key) || '(text)') IS NOT NULL;

    SELECT topes.define_choice(
        'topes.score(fmt text, value text)', 'right(topes.key(fmt), 1)',
        string_agg(format('WHEN %L THEN %s(topes.key(fmt), fmt, value)', hex, bucket), ' '))
    FROM generate_series(0, 15) AS n, to_hex(n) AS hex, topes.routine('bucket', hex) AS bucket
    WHERE to_regprocedure(bucket || '(text, text, text)') IS NOT NULL;
$$;
COMMENT ON FUNCTION topes.rebuild_bucket IS 'Rewrites one bucket, and the function that picks it';

-- Plans notice a replaced function, but a connection reads a domain's constraints again only
-- after some constraint has changed.
CREATE OR REPLACE FUNCTION topes.refresh_domains() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CREATE DOMAIN topes.fleeting AS boolean CHECK (VALUE);
    DROP DOMAIN topes.fleeting;
END $$;
COMMENT ON FUNCTION topes.refresh_domains IS 'Makes every connection plan its domains again';

CREATE OR REPLACE FUNCTION topes.generate(fmt text, english text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text := topes.key(fmt);
    matcher text := topes.routine('match', key);
BEGIN
    PERFORM topes.define(topes.routine('english', key) || '()', format(
        'RETURNS text LANGUAGE sql STABLE PARALLEL SAFE RETURN %L', english));
    -- The planner charges every row for this function, though few reach it: hence the cost.
    PERFORM topes.define(matcher || '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 1
         SET search_path = pg_catalog, pg_temp AS %L',
        format($body$BEGIN
            IF getdatabaseencoding() = 'UTF8' THEN
                IF %s THEN RETURN 1; END IF;
            END IF;
            RETURN topes.match(%s(), value);
        END$body$, topes.call('saving.unicode_proof', ARRAY[english]), topes.routine('english', key))));
    PERFORM topes.define(topes.routine('score', key) || '(value text)',
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.score_expression', ARRAY[english, matcher || '(value)']));
    -- PostgreSQL plans a constraint anew for each statement, but keeps the plans of PL/pgSQL. So
    -- enforcement inlines only the small test that most rows pass.
    PERFORM topes.define(topes.routine('valid', key) || '(value text)',
        'RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.quick_proof', ARRAY[english]));
    PERFORM topes.define(topes.routine('gate', key) || '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 10 AS %L',
        format('BEGIN RETURN %s(value); END', topes.routine('score', key))));
    PERFORM topes.rebuild_bucket(right(key, 1));
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.generate IS 'Compiles a format into its functions';

CREATE OR REPLACE FUNCTION topes.discard(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text := topes.key(fmt);
BEGIN
    PERFORM topes.rebuild_bucket(right(key, 1), leaving_out => key);
    EXECUTE format('DROP FUNCTION %s(text), %s(text), %s(text), %s(text), %s()',
        topes.routine('valid', key), topes.routine('gate', key),
        topes.routine('score', key), topes.routine('match', key), topes.routine('english', key));
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.discard IS 'Drops the functions of a format';

REVOKE ALL ON FUNCTION topes.define, topes.define_choice, topes.rebuild_bucket,
    topes.refresh_domains, topes.generate, topes.discard FROM PUBLIC;
