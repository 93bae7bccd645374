-- Finding the faults in a table, and mending them. All of it runs with the caller's rights.

CREATE OR REPLACE FUNCTION @extschema@.topes_reformat(fmt text, value text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN @extschema@.check_pattern(fmt, value, -1) < 1
    THEN topes.ask('cleaning.reformat', fmt, value) WHEN fmt IS NOT NULL THEN value END;
COMMENT ON FUNCTION @extschema@.topes_reformat IS
    'A value in the usual shape, or NULL if that could change what it says';

CREATE OR REPLACE FUNCTION topes.values_of(tbl regclass, col name) RETURNS text
LANGUAGE sql STABLE
RETURN format('(SELECT %s AS value FROM %s) AS t', topes.as_text(tbl, col), tbl);
COMMENT ON FUNCTION topes.values_of IS 'A FROM item that has a table''s column as "value"';

CREATE OR REPLACE FUNCTION topes.infer_from(source text, OUT english text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The start of a long value is all that inference reads.
    examples text := format('(SELECT left(value, 2000) AS value FROM %s WHERE NOT %s) AS t',
        source, topes.too_long('value'));
    bytes bigint;
    rows bigint;
BEGIN
    EXECUTE 'SELECT sum(octet_length(value)), count(value) FROM ' || examples INTO bytes, rows;
    IF bytes > 0 THEN
        -- An array is quicker, while it and its copy in Python stay within a few hundred MB.
        EXECUTE format('SELECT %s FROM %s', CASE WHEN bytes + 100 * rows < 300e6
            THEN $q$@extschema@.topes_infer(array_agg(value))$q$
            ELSE $q$@extschema@.topes_infer_agg(value)$q$ END, examples) INTO english;
    END IF;
END $$;
COMMENT ON FUNCTION topes.infer_from IS
    'The format of a FROM item''s "value", if it has one to learn';

CREATE OR REPLACE FUNCTION topes.suspects(tbl regclass, col name, english text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source text := topes.values_of(tbl, col);
    unproven text := '0';
BEGIN
    IF topes.is_remote(tbl) AND (
        SELECT collisdeterministic
        FROM topes.text_columns(tbl) a JOIN pg_collation c ON c.oid = attcollation
        WHERE attname = col)
    THEN
        source := format('(SELECT * FROM %s WHERE NOT %s) AS t',
            source, topes.call('cleaning.remote_proof', ARRAY[english, getdatabaseencoding()]));
    END IF;
    IF getdatabaseencoding() = 'UTF8' THEN
        unproven := format('(%s)::integer', topes.call('saving.unicode_proof', ARRAY[english]));
    END IF;
    RETURN format(
        'SELECT value COLLATE "C", count(*) FROM %s WHERE value IS NOT NULL AND %s < 1 GROUP BY 1',
        source, topes.call('saving.score_expression', ARRAY[english, unproven]));
END $$;
COMMENT ON FUNCTION topes.suspects IS
    'A query for the values of a column that SQL cannot prove valid, with their counts';

CREATE OR REPLACE FUNCTION @extschema@.topes_audit(tbl regclass, col name, fmt text DEFAULT NULL)
RETURNS TABLE (value text, count bigint, score float8, reason text, suggestion text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    source text := topes.values_of(tbl, col);
    english text := coalesce(topes.english(fmt), topes.infer_from(source));
BEGIN
    IF english IS NOT NULL THEN
        RETURN QUERY EXECUTE format($q$
            SELECT value, count, score, reason, suggestion
            FROM (%s) AS suspects,
                json_to_record(topes.call('cleaning.finding', ARRAY[$1, value])::json)
                AS finding (score float8, reason text, suggestion text)
            WHERE score < 1 ORDER BY score, count DESC, value$q$,
            topes.suspects(tbl, col, english)) USING english;
    END IF;
END $$;
COMMENT ON FUNCTION @extschema@.topes_audit IS
    'The distinct values of a column that score below 1, worst first; '
    'with no format, it infers one';

CREATE OR REPLACE FUNCTION topes.sample_of(tbl regclass, columns text, size integer) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    rows bigint;
BEGIN
    IF topes.is_remote(tbl) OR (SELECT relkind = 'v' FROM pg_class WHERE oid = tbl) THEN
        RETURN format('SELECT %s FROM %s ORDER BY hashint8(row_number() OVER ()) LIMIT %s',
            columns, tbl, size);
    END IF;
    -- Not the planner's estimate, which changes when the rows do not.
    EXECUTE format('SELECT count(*) FROM %s', tbl) INTO rows;
    RETURN format('SELECT %s FROM %s TABLESAMPLE BERNOULLI (%s) REPEATABLE (0)',
        columns, tbl, 100.0 * size / greatest(rows, size));
END $$;
COMMENT ON FUNCTION topes.sample_of IS 'A query for about so many rows, the same ones each time';

CREATE OR REPLACE FUNCTION @extschema@.topes_profile(tbl regclass, sample_rows integer DEFAULT 2000)
RETURNS TABLE (col name, shape text, fits float8, nulls bigint, empties bigint, outliers text[],
               sampled bigint, format text)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    columns text;
    arrays text;
    listing text;
BEGIN
    IF sample_rows NOT BETWEEN 1 AND 1000000 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('a sample cannot have %s rows', sample_rows),
            HINT = 'Give a size from 1 to 1000000.';
    END IF;
    -- One character past the limit is enough to show that a value is too long.
    SELECT string_agg(format('left(%I::text, %s) AS c%s', attname, longest + 1, attnum), ', '),
        string_agg(format('array_agg(c%s) AS c%1$s', attnum), ', '),
        string_agg(format('(%s, %L::name, c%1$s COLLATE "C")', attnum, attname), ', ')
    INTO columns, arrays, listing
    FROM topes.text_columns(tbl), topes.longest_value() AS longest
    WHERE has_column_privilege(tbl, attnum, 'SELECT')
       OR NOT has_any_column_privilege(tbl, 'SELECT');
    IF columns IS NOT NULL THEN
        RETURN QUERY EXECUTE format($q$
            SELECT col, p.* FROM (SELECT %s FROM (%s) AS sample) AS arrays,
                LATERAL (VALUES %s) AS listing (place, col, examples),
                json_to_record(topes.call('cleaning.profile', '{}', coalesce(examples, '{}'))::json)
                AS p (shape text, fits float8, nulls bigint, empties bigint, outliers text[],
                      rows bigint, format text)
            ORDER BY place$q$, arrays, topes.sample_of(tbl, columns, sample_rows), listing);
    END IF;
END $$;
COMMENT ON FUNCTION @extschema@.topes_profile IS
    'Every text column of a table at a glance, from a repeatable sample';
