-- Writing the generated functions. Only the catalog's triggers call these.
--
-- topes.score(key, fmt, value) is the root of a tree of buckets. It picks one by the key's last
-- digit, which picks one by the last two, which picks score_KEY. The planner folds these choices
-- away, and reads only the buckets on its path. A name that is missing from its bucket is looked
-- up, so the buckets matter for speed alone.

CREATE OR REPLACE FUNCTION topes.define(signature text, definition text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION %s %s', signature, definition);
    EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', signature);
    -- Not a member of the extension, so it is dumped; but it is dropped with it.
    EXECUTE format('ALTER FUNCTION %s DEPENDS ON EXTENSION topes', signature);
END $$;
COMMENT ON FUNCTION topes.define IS 'Creates or replaces a generated function';

CREATE OR REPLACE FUNCTION topes.bucket(ending text) RETURNS text
LANGUAGE sql STABLE
RETURN CASE ending WHEN '' THEN 'topes.score' ELSE topes.routine('bucket', ending) END;
COMMENT ON FUNCTION topes.bucket IS 'The name of the bucket for the keys that end so';

CREATE OR REPLACE FUNCTION topes.rebuild_buckets(changed text, leaving_out text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    deepest CONSTANT integer := 2;
    keys text[] := ARRAY(
        SELECT key FROM pg_proc, substring(proname FROM '^score_(.*_[0-9a-f]{16})$') AS key
        WHERE proname ^@ 'score_' AND pronamespace = 'topes'::regnamespace
          AND key IS DISTINCT FROM leaving_out
          -- An old snapshot may still show a function that has been dropped.
          AND to_regprocedure(topes.routine('score', key) || '(text)') IS NOT NULL);
    arms text;
BEGIN
    FOR depth IN REVERSE deepest .. 0 LOOP
        SELECT string_agg(DISTINCT arm, ' ' ORDER BY arm) INTO arms
        FROM unnest(keys) AS key, right(key, depth + 1) AS ending, concat(CASE depth
            WHEN deepest THEN format('WHEN %L THEN %s(value)', key, topes.routine('score', key))
            ELSE format('WHEN %L THEN %s(key, fmt, value)', ending, topes.bucket(ending))
        END) AS arm
        WHERE right(key, depth) = right(changed, depth);
        PERFORM topes.define(
            topes.bucket(right(changed, depth)) || '(key text, fmt text, value text)',
            format('RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN CASE %s COLLATE "C" %s '
                'ELSE topes.look_up(fmt, value) END',
                CASE depth WHEN deepest THEN 'key' ELSE format('right(key, %s)', depth + 1) END,
                coalesce(arms, 'WHEN NULL THEN NULL')));
    END LOOP;
END $$;
COMMENT ON FUNCTION topes.rebuild_buckets IS 'Rewrites the buckets on the way to a key';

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
    getter text := topes.routine('english', key);
    matcher text := topes.routine('match', key);
    scorer text := topes.routine('score', key);
    prover text := topes.routine('valid', key);
    gate text := topes.routine('gate', key);
BEGIN
    PERFORM topes.define(getter || '()', format(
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
        END$body$, topes.call('saving.unicode_proof', ARRAY[english]), getter)));
    PERFORM topes.define(scorer || '(value text)',
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.score_expression', ARRAY[english, matcher || '(value)']));
    PERFORM topes.define(prover || '(value text)',
        'RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.quick_proof', ARRAY[english]));
    PERFORM topes.define(gate || '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 10 AS %L',
        format('BEGIN IF %s(value) THEN RETURN 1::pg_catalog.float8; END IF; RETURN %s(value); END',
            prover, scorer)));
    PERFORM topes.rebuild_buckets(key);
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.generate IS 'Compiles a format into its functions';

CREATE OR REPLACE FUNCTION topes.discard(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text := topes.key(fmt);
BEGIN
    PERFORM topes.rebuild_buckets(key, leaving_out => key);
    EXECUTE format('DROP FUNCTION %s(text), %s(text), %s(text), %s(text), %s()',
        topes.routine('valid', key), topes.routine('gate', key),
        topes.routine('score', key), topes.routine('match', key), topes.routine('english', key));
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.discard IS 'Drops the functions of a format';

REVOKE ALL ON FUNCTION topes.define, topes.rebuild_buckets, topes.refresh_domains,
    topes.generate, topes.discard FROM PUBLIC;
