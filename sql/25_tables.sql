-- What the functions that work on a user's table need to know about it.

CREATE OR REPLACE FUNCTION topes.family(tbl regclass) RETURNS SETOF pg_class
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE members (member) AS (
        SELECT tbl::oid
        UNION SELECT inhrelid FROM pg_inherits JOIN members ON inhparent = member)
    SELECT pg_class.* FROM members JOIN pg_class ON oid = member
$$;
COMMENT ON FUNCTION topes.family IS 'A table, with its partitions and children';

CREATE OR REPLACE FUNCTION topes.is_remote(tbl regclass) RETURNS boolean
LANGUAGE sql STABLE STRICT
RETURN EXISTS (SELECT FROM topes.family(tbl) WHERE relkind = 'f');
COMMENT ON FUNCTION topes.is_remote IS 'Whether some of a table''s rows are in a foreign table';

CREATE OR REPLACE FUNCTION topes.text_columns(tbl regclass) RETURNS SETOF pg_attribute
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT a.* FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
    WHERE attrelid = tbl AND attnum > 0 AND typcategory = 'S'
$$;
COMMENT ON FUNCTION topes.text_columns IS 'The columns of a table that hold some type of text';

CREATE OR REPLACE FUNCTION topes.type_of(tbl regclass, col name, OUT type regtype)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    SELECT atttypid INTO type FROM pg_attribute
    WHERE attrelid = tbl AND attname = col AND NOT attisdropped;
    IF tbl IS NULL OR col IS NULL THEN
        RAISE null_value_not_allowed USING
            MESSAGE = 'the table or the column is NULL', HINT = 'Name both.';
    ELSIF type IS NULL THEN
        RAISE undefined_column USING
            MESSAGE = format('column %s of %s does not exist', topes.quoted(col), tbl),
            HINT = 'Give the name as it is stored, with its capitals and without quotes.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.type_of IS 'The type of a column, or an error';

CREATE OR REPLACE FUNCTION topes.as_text(tbl regclass, col name) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    type regtype := topes.type_of(tbl, col);
BEGIN
    IF col NOT IN (SELECT attname FROM topes.text_columns(tbl)) THEN
        RAISE datatype_mismatch USING
            MESSAGE = format('column %s of %s has type %s', topes.quoted(col), tbl, type),
            HINT = 'Formats are for text, varchar, char, citext and their domains.';
    END IF;
    RETURN format('%I::text', col);
END $$;
COMMENT ON FUNCTION topes.as_text IS 'The expression for a text column, or an error';

-- A trigger sees NULL in a virtual generated column, and a BEFORE trigger in a stored one too. So
-- the column's expression is worked out here, from the rest of the row.
CREATE OR REPLACE FUNCTION topes.cell(tbl regclass, col name, "row" record, OUT value text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    expression text;
BEGIN
    EXECUTE format('SELECT ($1).%I::text', col) INTO value USING "row";
    IF value IS NULL THEN
        SELECT format('(%s)::%s', pg_get_expr(adbin, adrelid), format_type(atttypid, atttypmod))
        INTO expression
        FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE attrelid = tbl AND attname = col AND attgenerated <> '';
    END IF;
    IF expression IS NOT NULL THEN
        EXECUTE format('SELECT %s::text FROM (SELECT ($1).*, $2 AS tableoid) AS t', expression)
        INTO value USING "row", tbl::oid;
    END IF;
END $$;
COMMENT ON FUNCTION topes.cell IS 'The value of a column in the row that a trigger was given';

-- A query inside a constraint's function may run in a worker, whose leader holds the locks.
CREATE OR REPLACE FUNCTION topes.tables_being_written() RETURNS SETOF regclass
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT oid FROM pg_locks JOIN pg_class ON oid = relation
    WHERE pid IN (pg_backend_pid(), (SELECT leader_pid FROM pg_stat_get_activity(pg_backend_pid())))
      AND mode = 'RowExclusiveLock' AND relkind IN ('r', 'p', 'f')
$$;
COMMENT ON FUNCTION topes.tables_being_written IS 'The tables that this transaction writes to';

CREATE OR REPLACE FUNCTION topes.longest_value() RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.call('checking.longest_value', '{}')::integer;
COMMENT ON FUNCTION topes.longest_value IS 'The most characters that a value may have';

CREATE OR REPLACE FUNCTION topes.too_long(expression text) RETURNS text
LANGUAGE sql STABLE
RETURN format('(octet_length(%s) > %s AND length(%1$s) > %2$s)', expression, topes.longest_value());
COMMENT ON FUNCTION topes.too_long IS
    'The condition for a value past the limit; bytes are quicker to count';
