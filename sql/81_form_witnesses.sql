-- Who counts as a witness. What users enter is shown to others once several have entered it, so no
-- one may pass for several, or for someone else.

-- With two, each of a pair could learn what the other entered.
CREATE OR REPLACE FUNCTION topes.quorum() RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 3;
COMMENT ON FUNCTION topes.quorum IS 'How many users must enter a value for others to learn of it';

-- One login may be able to SET ROLE to many, such as its groups and pg_database_owner.
CREATE OR REPLACE FUNCTION topes.role_is_borrowed() RETURNS boolean
LANGUAGE sql STABLE
RETURN topes.caller() <> session_user
    AND NOT topes.is_application(session_user) AND NOT topes.is_application(topes.caller());
COMMENT ON FUNCTION topes.role_is_borrowed IS
    'Whether the caller is only another name for the role that logged in';

CREATE OR REPLACE FUNCTION topes.witness(user_id text) RETURNS bigint
LANGUAGE sql STABLE RETURN topes.digest(0,
    CASE WHEN topes.role_is_borrowed() THEN session_user::text
        ELSE coalesce(user_id, topes.caller()::text) END);
COMMENT ON FUNCTION topes.witness IS 'The key of the person at work, whatever their space or role';

-- Whoever can write to a table can put a colleague's name beside a guess. Were that compared with
-- what the colleague entered elsewhere, the mapping would show whether the guess was right.
CREATE OR REPLACE FUNCTION topes.only_applications_write(tbl regclass) RETURNS boolean
LANGUAGE sql STABLE RETURN NOT EXISTS (
    SELECT FROM pg_class c, pg_roles r
    WHERE c.oid IN (
            SELECT tbl
            UNION SELECT relid FROM pg_partition_tree(tbl)
            UNION SELECT relid FROM pg_partition_ancestors(tbl))
      AND (r.oid = c.relowner OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE'))
      AND r.rolname <> 'pg_write_all_data' AND NOT topes.is_application(r.rolname));
COMMENT ON FUNCTION topes.only_applications_write IS
    'Whether a table can be believed about who entered each row';
