-- Comparing tables, and a table's rows with each other. These run with the caller's rights, and
-- store nothing.

CREATE OR REPLACE FUNCTION topes.sampled_fields(
    tbl regclass, size integer, columns name[] DEFAULT NULL)
RETURNS text[] LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    listed text := (SELECT string_agg(quote_ident(c), ', ') FROM unnest(columns) AS c);
    rows text[];
BEGIN
    EXECUTE format('SELECT ARRAY(SELECT %s::text FROM (%s) AS t)',
        topes.row_as_fields(tbl, columns, 't'), topes.sample_of(tbl, coalesce(listed, '*'), size))
    INTO rows;
    RETURN rows;
END $$;
COMMENT ON FUNCTION topes.sampled_fields IS 'About so many rows of a table, as JSON objects';

CREATE OR REPLACE FUNCTION topes.match_columns(
    a regclass, b regclass, b_columns name[] DEFAULT NULL)
RETURNS TABLE (field text, other_field text, probability float8)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    size CONSTANT integer := 2000;
    ours text[] := topes.sampled_fields(a, size);
    theirs text[] := topes.sampled_fields(b, size, b_columns);
    reply json := topes.call('forms_tables.match', ARRAY[cardinality(ours)::text], ours || theirs);
BEGIN
    RETURN QUERY
    SELECT * FROM json_to_recordset(reply) AS m (field text, other_field text, probability float8)
    ORDER BY 3 DESC, 1;
END $$;
COMMENT ON FUNCTION topes.match_columns IS 'Pairs the columns of a table with some of another''s';

CREATE OR REPLACE FUNCTION @extschema@.topes_match(a regclass, b regclass)
RETURNS TABLE (field text, other_field text, probability float8)
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM topes.match_columns(a, b)
$$;
COMMENT ON FUNCTION @extschema@.topes_match IS
    'Pairs the columns of two tables, by their values alone';

CREATE OR REPLACE FUNCTION @extschema@.topes_offer_formats(tbl regclass)
RETURNS TABLE (col text, fmt text, like_tbl regclass, like_col text, probability float8)
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH readable AS MATERIALIZED (
        SELECT DISTINCT e.tbl, e.col, e.fmt FROM topes.enforced e JOIN pg_class c ON c.oid = e.tbl
        WHERE e.tbl <> $1 AND NOT e.inherited AND e.fmt IS NOT NULL
          AND NOT pg_is_other_temp_schema(relnamespace)
          AND has_schema_privilege(relnamespace, 'USAGE')
          AND has_column_privilege(e.tbl, e.col, 'SELECT')
    )
    SELECT m.field, r.fmt, r.tbl, m.other_field, m.probability
    FROM readable r, topes.match_columns($1, r.tbl, ARRAY[r.col]) AS m
    WHERE m.probability >= 0.5 AND m.field IN (SELECT attname FROM topes.text_columns($1))
      AND NOT EXISTS (SELECT FROM topes.enforced e WHERE e.tbl = $1 AND e.col = m.field)
    ORDER BY 5 DESC, 1
$$;
COMMENT ON FUNCTION @extschema@.topes_offer_formats IS
    'The formats enforced on columns elsewhere that match this table''s';

CREATE OR REPLACE FUNCTION @extschema@.topes_surprises(tbl regclass)
RETURNS TABLE (field text, value text, expected text, evidence jsonb, probability float8,
               "row" jsonb)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Of table %1, the rows whose column %3 is not the usual one for their column %2. It takes four
    -- rows against one to call a value unexpected.
    template CONSTANT text := $q$(
        WITH counts AS (
            SELECT concat(%2$I) COLLATE "C" AS key, concat(%3$I) COLLATE "C" AS value, count(*) AS n
            FROM %1$s GROUP BY 1, 2
        ), usual AS MATERIALIZED (
            SELECT DISTINCT ON (key) key, value, n, sum(n) OVER (PARTITION BY key) AS size
            FROM counts WHERE key <> '' ORDER BY key, n DESC, value)
        SELECT %3$L::text, concat(t.%3$I) COLLATE "C", u.value, jsonb_build_object(%2$L, u.key),
            (u.n / u.size)::float8, to_jsonb(t.*)
        FROM %1$s AS t JOIN usual u ON u.key = concat(t.%2$I) COLLATE "C"
        WHERE u.n < u.size AND u.n >= 0.8 * u.size AND u.value <> concat(t.%3$I) COLLATE "C")$q$;
    pairs json := topes.call(
        'forms_tables.find_dependencies', '{}', topes.sampled_fields(tbl, 10000));
    exceptions text := (
        SELECT string_agg(format(template, tbl, pair ->> 0, pair ->> 1), ' UNION ALL ')
        FROM json_array_elements(pairs) AS pair);
BEGIN
    IF exceptions IS NOT NULL THEN
        RETURN QUERY EXECUTE exceptions || ' ORDER BY 5 DESC, 1, 2';
    END IF;
END $$;
COMMENT ON FUNCTION @extschema@.topes_surprises IS
    'The rows in which one value is not what another nearly always goes with';
