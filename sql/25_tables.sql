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

CREATE OR REPLACE FUNCTION topes.as_text(tbl regclass, col name) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    type regtype := (SELECT atttypid FROM pg_attribute
                     WHERE attrelid = tbl AND attname = col AND NOT attisdropped);
BEGIN
    IF tbl IS NULL OR col IS NULL THEN
        RAISE null_value_not_allowed USING
            MESSAGE = 'the table or the column is NULL', HINT = 'Name both.';
    ELSIF type IS NULL THEN
        RAISE undefined_column USING
            MESSAGE = format('column %s of %s does not exist', topes.quoted(col), tbl),
            HINT = 'Give the name as it is stored, with its capitals and without quotes.';
    ELSIF col NOT IN (SELECT attname FROM topes.text_columns(tbl)) THEN
        RAISE datatype_mismatch USING
            MESSAGE = format('column %s of %s has type %s', topes.quoted(col), tbl, type),
            HINT = 'Formats are for text, varchar, char, citext and their domains.';
    END IF;
    RETURN format('%I::text', col);
END $$;
COMMENT ON FUNCTION topes.as_text IS 'The expression for a text column, or an error';

CREATE OR REPLACE FUNCTION topes.longest_value() RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.call('checking.longest_value', '{}')::integer;
COMMENT ON FUNCTION topes.longest_value IS 'The most characters that a value may have';

CREATE OR REPLACE FUNCTION topes.too_long(expression text) RETURNS text
LANGUAGE sql STABLE
RETURN format('(octet_length(%s) > %s AND length(%1$s) > %2$s)', expression, topes.longest_value());
COMMENT ON FUNCTION topes.too_long IS
    'The condition for a value past the limit; bytes are quicker to count';

CREATE OR REPLACE FUNCTION topes.caller() RETURNS name
LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('role'), 'none')::name, session_user);
COMMENT ON FUNCTION topes.caller IS 'The role at work, as seen from a SECURITY DEFINER function';

CREATE OR REPLACE FUNCTION topes.may_read_all(tbl regclass, columns name[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM pg_class c, pg_roles r
        WHERE c.oid = tbl AND r.rolname = topes.caller()
          AND has_schema_privilege(r.oid, c.relnamespace, 'USAGE')
          AND (has_table_privilege(r.oid, c.oid, 'SELECT') OR columns <@ ARRAY(
              SELECT attname FROM pg_attribute
              WHERE attrelid = c.oid AND has_column_privilege(r.oid, c.oid, attnum, 'SELECT')))
          AND (NOT c.relrowsecurity OR r.rolsuper OR r.rolbypassrls
              OR pg_has_role(r.oid, c.relowner, 'USAGE') AND NOT c.relforcerowsecurity));
END $$;
COMMENT ON FUNCTION topes.may_read_all IS
    'Whether the caller may see every row of a table, in all its columns or in these';
