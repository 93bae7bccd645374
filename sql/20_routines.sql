-- Finding and running the functions that a saved format is compiled into.
--
-- No check reads the catalog, because a restore may load a user's table before it. Each format has
-- five generated functions instead:
--
--   english_KEY()     its text
--   score_KEY(value)  the compiled score, which the planner inlines
--   match_KEY(value)  the score of whatever score_KEY cannot settle
--   valid_KEY(value)  true for most valid values, and quicker to plan than the score
--   gate_KEY(value)   the same score, planned once for a connection; guards from 0.1.0 call it

-- In SQL_ASCII, left() counts bytes, and half of an accented letter is text that no UTF8 client can
-- read. There, a character is taken to be a byte with the bytes that continue it in UTF-8.
CREATE OR REPLACE FUNCTION topes.beginning(value text, characters integer) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE getdatabaseencoding()
    WHEN 'SQL_ASCII' THEN substring(
        value COLLATE "C" FROM format(E'^(?:.[\\x80-\\xbf]*){0,%s}', characters)) COLLATE "default"
    ELSE left(value, characters) END;
COMMENT ON FUNCTION topes.beginning IS 'The first so many characters, up to 255, in any encoding';

CREATE OR REPLACE FUNCTION topes.key(fmt text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- Inside a transaction, a connection hears of replaced functions only when it takes a new lock.
    -- This takes one for a moment, just before the planner reads the format's functions.
    ignored pg_catalog.int4 := pg_catalog.pg_relation_is_updatable('pg_catalog.pg_language', false);
BEGIN
    -- The start of the name is for people, and the hash makes it unique. Nine characters of any
    -- script fit in an identifier with it.
    RETURN pg_catalog.concat(
        topes.beginning(fmt, 9), '_',
        pg_catalog.left(pg_catalog.encode(
            pg_catalog.sha256(pg_catalog.convert_to(fmt, 'UTF8')), 'hex'), 16));
END $$;
COMMENT ON FUNCTION topes.key IS 'The ending of the names of a format''s generated functions';

CREATE OR REPLACE FUNCTION topes.routine(role text, key text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN 'topes.' || quote_ident(role || '_' || key);
COMMENT ON FUNCTION topes.routine IS 'The quoted name of a generated function';

CREATE OR REPLACE FUNCTION topes.compiled_english(key text, OUT english text)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    getter text := topes.routine('english', key) || '()';
BEGIN
    IF to_regprocedure(getter) IS NOT NULL THEN
        EXECUTE 'SELECT ' || getter INTO english;
    END IF;
END $$;
COMMENT ON FUNCTION topes.compiled_english IS 'The format that has this key, or NULL';

CREATE OR REPLACE FUNCTION topes.english_if_saved(fmt text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.compiled_english(topes.key(fmt));
COMMENT ON FUNCTION topes.english_if_saved IS 'A saved format, or NULL';

CREATE OR REPLACE FUNCTION topes.english(fmt text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    english text := topes.english_if_saved(fmt);
BEGIN
    IF english IS NULL THEN
        RAISE undefined_object USING
            MESSAGE = format('format %s does not exist', topes.quoted(fmt)),
            HINT = 'Save it with topes_save. To list the formats: SELECT name FROM topes.formats;';
    END IF;
    RETURN english;
END $$;
COMMENT ON FUNCTION topes.english IS 'A saved format, or an error';

CREATE OR REPLACE FUNCTION topes.quoted(value text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN to_json(topes.beginning(value, 200))::text
    || CASE value COLLATE "C" WHEN topes.beginning(value, 200) THEN '' ELSE '...' END;
COMMENT ON FUNCTION topes.quoted IS 'Text for a message: in quotes, on one line, and not too long';

CREATE OR REPLACE FUNCTION topes.match(english text, value text) RETURNS float8
LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.call('checking.score', ARRAY[english, value])::float8;
COMMENT ON FUNCTION topes.match IS 'The score that the matcher gives';

-- The planner charges every row for this function, though few reach it: hence the cost.
CREATE OR REPLACE FUNCTION topes.ask(action text, fmt text, value text) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1 AS $$
BEGIN
    RETURN topes.call(action, ARRAY[topes.english(fmt), value]);
END $$;
COMMENT ON FUNCTION topes.ask IS 'Runs an action of topes_py on a saved format and a value';
