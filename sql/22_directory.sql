-- From a format's name to its score. Two functions lead there, and are rewritten when a format is
-- added or dropped. They are for speed alone: a format that they lack is still found.
--
-- topes.buckets(key, fmt, value) is for the planner. It is the root of a tree of buckets. It picks
-- one by the key's last digit, which picks one by the last two, which picks score_KEY. The planner
-- folds these choices away, and reads only the buckets on its path.
--
-- topes.search(key, value) is PL/pgSQL, which keeps its plans. It halves the keys down to one.

CREATE OR REPLACE FUNCTION topes.search(key text, value text) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$ BEGIN RETURN -1; END $$;
COMMENT ON FUNCTION topes.search IS 'The score, or -1 if the key is not listed';

CREATE OR REPLACE FUNCTION topes.run_gate(key text, fmt text, value text, OUT score float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    gate text := topes.routine('gate', key);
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
DECLARE
    key pg_catalog.text := topes.key(fmt);
BEGIN
    score := CASE WHEN fmt IS NOT NULL THEN topes.search(key, value) END;
    IF score OPERATOR(pg_catalog.<) 1 THEN
        IF topes.has_dump_settings() THEN
            score := topes.restored_score(key, fmt, value, score);
        ELSIF score OPERATOR(pg_catalog.<) 0 THEN
            score := topes.run_gate(key, fmt, value);
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION topes.look_up IS 'The score by a format that is looked up for each value';

CREATE OR REPLACE FUNCTION topes.buckets(key text, fmt text, value text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.look_up(fmt, value);
COMMENT ON FUNCTION topes.buckets IS 'The score, as an expression that the planner inlines';

-- A guard calls only these two, which always exist and never change. So it can be restored without
-- its format. And to replace a function can lock it against any transaction that adds a guard with
-- it, as one that creates a partition does.
CREATE OR REPLACE FUNCTION topes.inlined(key text, fmt text, value text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE AS $$ SELECT topes.buckets(key, fmt, value) $$;
COMMENT ON FUNCTION topes.inlined IS 'What a guard calls in a statement of many rows';

CREATE OR REPLACE FUNCTION topes.gate(key text, value text) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 10 AS $$ BEGIN RETURN topes.search(key, value); END $$;
COMMENT ON FUNCTION topes.gate IS 'What a guard calls in a statement of one row';

CREATE OR REPLACE FUNCTION topes.bucket(ending text) RETURNS text
LANGUAGE sql STABLE
RETURN CASE ending WHEN '' THEN 'topes.buckets' ELSE topes.routine('bucket', ending) END;
COMMENT ON FUNCTION topes.bucket IS 'The name of the bucket for the keys that end so';

CREATE OR REPLACE FUNCTION topes.define_bucket(keys text[], ending text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    depth integer := length(ending);
    is_leaf boolean := depth = 2;
    arms text;
BEGIN
    SELECT string_agg(DISTINCT arm, ' ' ORDER BY arm) INTO arms
    FROM unnest(keys) AS key, right(key, depth + 1) AS longer, concat(CASE
        WHEN is_leaf THEN format('WHEN %L THEN %s(value)', key, topes.routine('score', key))
        ELSE format('WHEN %L THEN %s(key, fmt, value)', longer, topes.bucket(longer))
    END) AS arm
    WHERE right(key, depth) = ending;
    PERFORM topes.define(topes.bucket(ending), '(key text, fmt text, value text)', format(
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN CASE %s COLLATE "C" %s '
        'ELSE topes.look_up(fmt, value) END',
        CASE WHEN is_leaf THEN 'key' ELSE format('right(key, %s)', depth + 1) END,
        coalesce(arms, 'WHEN NULL THEN NULL')));
END $$;
COMMENT ON FUNCTION topes.define_bucket IS 'Rewrites the bucket for the keys that end so';

-- The keys must be in order. Every name is qualified, since topes.search has no SET clause.
CREATE OR REPLACE FUNCTION topes.search_for(keys text[]) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    half integer := cardinality(keys) / 2;
BEGIN
    RETURN CASE cardinality(keys)
        WHEN 0 THEN ''
        WHEN 1 THEN format(
            'IF key OPERATOR(pg_catalog.=) %L COLLATE pg_catalog."C" THEN '
            'IF %s(value) THEN RETURN 1::pg_catalog.float8; END IF; RETURN %s(value); END IF;',
            keys[1], topes.routine('valid', keys[1]), topes.routine('score', keys[1]))
        ELSE format(
            'IF key OPERATOR(pg_catalog.<=) %L COLLATE pg_catalog."C" THEN %s ELSE %s END IF;',
            keys[half], topes.search_for(keys[:half]), topes.search_for(keys[half + 1:]))
    END;
END $$;
COMMENT ON FUNCTION topes.search_for IS 'PL/pgSQL that returns the score for any of these keys';

CREATE OR REPLACE FUNCTION topes.compiled_keys() RETURNS text[]
LANGUAGE sql STABLE
RETURN ARRAY(
    SELECT key FROM pg_proc, substring(proname FROM '^score_(.*_[0-9a-f]{16})$') AS key
    WHERE proname ^@ 'score_' AND pronamespace = 'topes'::regnamespace
      -- An old snapshot may still show a function that has been dropped.
      AND to_regproc(topes.routine('score', key)) IS NOT NULL
    ORDER BY key COLLATE "C");
COMMENT ON FUNCTION topes.compiled_keys IS 'The keys of all the formats, in order';

CREATE OR REPLACE FUNCTION topes.redirect(keys text[], changed text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    FOR depth IN REVERSE 2 .. 0 LOOP
        PERFORM topes.define_bucket(keys, ending)
        FROM (SELECT DISTINCT right(key, depth) FROM unnest(changed) AS key) AS endings (ending);
    END LOOP;
    PERFORM topes.define('topes.search', '(key text, value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE PARALLEL SAFE AS %L',
        format($body$BEGIN %s RETURN '-1'::pg_catalog.float8; END$body$, topes.search_for(keys))));
END $$;
COMMENT ON FUNCTION topes.redirect IS 'Makes the buckets and the search lead to just these keys';
