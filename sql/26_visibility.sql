-- Which values of a table a role may be shown, in a message or a suggestion.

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

-- A constraint is not told which columns the statement set. But a value must be the role's own if
-- nothing else fills the column in, and no UPDATE open to the role could carry an old value over.
CREATE OR REPLACE FUNCTION topes.must_have_supplied(tables oid[], col name) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT bool_or(has_column_privilege(attrelid, attnum, 'INSERT, UPDATE'))
       AND NOT bool_or(atthasdef OR typdefaultbin IS NOT NULL OR row_security_active(attrelid))
       AND NOT EXISTS (  -- The type's lowest two bits mean BEFORE and FOR EACH ROW.
            SELECT FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
            WHERE tgrelid = ANY (tables) AND tgtype & 3 = 3 AND proname <> 'topes_check')
       AND NOT EXISTS (
            SELECT FROM pg_class c JOIN pg_attribute other ON other.attrelid = c.oid
            WHERE (c.oid = ANY (tables) AND other.attname <> col
                   OR relkind = 'v' AND relnamespace <> 'pg_catalog'::regnamespace)
              AND other.attnum > 0 AND has_column_privilege(c.oid, other.attnum, 'UPDATE'))
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
    WHERE attrelid = ANY (tables) AND attname = col
$$;
COMMENT ON FUNCTION topes.must_have_supplied IS
    'Whether a value that the current role writes to a column can only have come from that role';

-- PostgreSQL's own errors show a value to a role that may read the column or that supplied it, and
-- to no role under row security. A right on a parent table covers the rows of its children.
CREATE OR REPLACE FUNCTION topes.may_see(tbl regclass, col name) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    lineage oid[] := ARRAY(
        WITH RECURSIVE members (member) AS (
            SELECT tbl::oid
            UNION SELECT inhparent FROM pg_inherits, members WHERE inhrelid = member)
        TABLE members);
BEGIN
    IF EXISTS (
        SELECT FROM unnest(lineage) AS member
        LEFT JOIN pg_attribute ON attrelid = member AND attname = col
        WHERE NOT row_security_active(member) AND (has_table_privilege(member, 'SELECT')
            OR has_column_privilege(member, attnum, 'SELECT')))
    THEN
        RETURN true;
    END IF;
    RETURN topes.must_have_supplied(lineage, col) IS TRUE;
END $$;
COMMENT ON FUNCTION topes.may_see IS
    'Whether a message may show the current role a column of a row it writes; NULL is any column';
