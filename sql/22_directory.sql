-- From a format's name to its score. Two generated functions lead there, for speed alone: a format
-- that they lack is still found.
--
-- topes.score(key, fmt, value) is for a constant name. It is the root of a tree of buckets. It
-- picks one by the key's last digit, which picks one by the last two, which picks score_KEY. The
-- planner folds these choices away, and reads only the buckets on its path.
--
-- topes.shortcut(key, value) is for any other name, and spares it a plan for each value.
--
-- Each overloads a stand-in below, and is the better fit for every call. A dump could not replace a
-- member of the extension.

CREATE OR REPLACE FUNCTION topes.shortcut(key text, value anyelement) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT '-1'::pg_catalog.float8
$$;
COMMENT ON FUNCTION topes.shortcut(text, anyelement) IS 'The score, or -1 if the key is not listed';

CREATE OR REPLACE FUNCTION topes.run_gate(fmt text, value text, OUT score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    gate text := topes.routine('gate', topes.key(fmt));
BEGIN
    IF to_regproc(gate) IS NULL THEN
        PERFORM topes.english(fmt);  -- For its error.
    END IF;
    EXECUTE format('SELECT %s($1)', gate) INTO score USING value;
END $$;
COMMENT ON FUNCTION topes.run_gate IS 'The score by any saved format, or an error';

-- A SET clause would cost each row as much again, so every name is qualified instead.
CREATE OR REPLACE FUNCTION topes.look_up(fmt text, value text, OUT score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1 AS $$
BEGIN
    score := CASE WHEN fmt IS NOT NULL THEN topes.shortcut(topes.key(fmt), value) END;
    IF score OPERATOR(pg_catalog.<) 0 THEN
        score := topes.run_gate(fmt, value);
    END IF;
END $$;
COMMENT ON FUNCTION topes.look_up IS 'The score by a format that is looked up for each value';

CREATE OR REPLACE FUNCTION topes.score(key text, fmt text, value anyelement) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT topes.look_up(fmt, value)
$$;
COMMENT ON FUNCTION topes.score(text, text, anyelement) IS 'The score, until a format is saved';

CREATE OR REPLACE FUNCTION topes.bucket(ending text) RETURNS text
LANGUAGE sql STABLE
RETURN CASE ending WHEN '' THEN 'topes.score' ELSE topes.routine('bucket', ending) END;
COMMENT ON FUNCTION topes.bucket IS 'The name of the bucket for the keys that end so';

CREATE OR REPLACE FUNCTION topes.define_buckets(keys text[], changed text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    deepest CONSTANT integer := 2;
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
COMMENT ON FUNCTION topes.define_buckets IS 'Rewrites the buckets on the way to a key';

CREATE OR REPLACE FUNCTION topes.define_shortcut(keys text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most CONSTANT integer := 100;  -- Trying more in turn would take as long as a plan.
    arms text := (
        SELECT string_agg(format('IF key OPERATOR(pg_catalog.=) %L THEN RETURN %s(value); END IF; ',
            key, topes.routine('gate', key)), '')
        FROM unnest(keys[:most]) AS key);
BEGIN
    PERFORM topes.define('topes.shortcut(key text, value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE PARALLEL SAFE AS %L',
        concat('BEGIN ', arms, $body$RETURN '-1'::pg_catalog.float8; END$body$)));
END $$;
COMMENT ON FUNCTION topes.define_shortcut IS 'Rewrites the shortcut to the first formats';

CREATE OR REPLACE FUNCTION topes.redirect(changed text, leaving_out text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    keys text[] := ARRAY(
        SELECT key FROM pg_proc, substring(proname FROM '^score_(.*_[0-9a-f]{16})$') AS key
        WHERE proname ^@ 'score_' AND pronamespace = 'topes'::regnamespace
          AND key IS DISTINCT FROM leaving_out
          -- An old snapshot may still show a function that has been dropped.
          AND to_regproc(topes.routine('score', key)) IS NOT NULL
        ORDER BY key);
BEGIN
    PERFORM topes.define_buckets(keys, changed), topes.define_shortcut(keys);
END $$;
COMMENT ON FUNCTION topes.redirect IS 'Brings the ways to a format in step with its functions';

REVOKE ALL ON FUNCTION topes.define_buckets, topes.define_shortcut, topes.redirect FROM PUBLIC;
