-- Who is asking, and what they may do. Only the database's owner, who dumps them, has rights on
-- the tables of forms. Others reach them through functions that ask these questions first.

-- A right on a function, unlike a role, is dumped with the database and dropped with the extension.
CREATE OR REPLACE FUNCTION topes.act_for_users() RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN true;
COMMENT ON FUNCTION topes.act_for_users IS
    'A role that is granted EXECUTE on this may pose as any user of forms';

CREATE OR REPLACE FUNCTION topes.is_application(role name) RETURNS boolean
LANGUAGE sql STABLE RETURN has_function_privilege(role, 'topes.act_for_users()', 'EXECUTE');
COMMENT ON FUNCTION topes.is_application IS 'Whether a role is trusted to say who its users are';

CREATE OR REPLACE FUNCTION topes.require_application(deed text) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT topes.is_application(topes.caller()) THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('role %s may not %s', topes.quoted(topes.caller()), deed),
            HINT = format('To allow it: GRANT EXECUTE ON FUNCTION topes.act_for_users TO %I;',
                topes.caller());
    END IF;
END $$;
COMMENT ON FUNCTION topes.require_application IS 'Raises unless the caller may act for users';

-- Hashed values go under an identity of their own, so that they never mix with plain ones.
CREATE OR REPLACE FUNCTION topes.author(user_id text, space text) RETURNS bigint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (space IN ('public', 'private', 'hashed')) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('there is no space %s', coalesce(topes.quoted(space), 'NULL')),
            HINT = 'Use ''public'', ''private'' or ''hashed''.';
    ELSIF user_id COLLATE "C" <> topes.caller()::text THEN
        PERFORM topes.require_application('act as user ' || topes.quoted(user_id));
    END IF;
    RETURN topes.digest(
        (space = 'hashed')::integer, topes.require_name('user', coalesce(user_id, topes.caller())));
END $$;
COMMENT ON FUNCTION topes.author IS 'The key of a user whom the caller may act as, or an error';

CREATE OR REPLACE FUNCTION topes.require_owner(tbl regclass) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM pg_class WHERE oid = tbl AND pg_has_role(topes.caller(), relowner, 'USAGE'))
    THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('must be owner of table %s', tbl), HINT = 'Ask its owner to do this.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.require_owner IS 'Raises unless the caller owns the table';

-- A model mixes all the rows, so it is closed to a role that row-level security would hold back.
CREATE OR REPLACE FUNCTION topes.may_read_form(form bigint, form_name text) RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    watch topes.watches;
BEGIN
    IF form = topes.digest(0, form_name) THEN
        RETURN true;
    END IF;
    SELECT * INTO watch FROM topes.watches w WHERE w.form = may_read_form.form;
    -- A right on a new column "pay" is no right to what was learned from the old one.
    RETURN topes.may_read_all(watch.relation, CASE WHEN NOT watch.reshaped THEN watch.columns END);
END $$;
COMMENT ON FUNCTION topes.may_read_form IS
    'False for a watched table that is gone, or that the caller may not read';

CREATE OR REPLACE FUNCTION topes.watch_named(name text) RETURNS topes.watches
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN (
        SELECT w FROM topes.watches w JOIN pg_class c ON c.oid = w.relation
        WHERE name COLLATE "C" IN (w.form_name, 'public.' || w.form_name)
        ORDER BY w.form_name = name DESC LIMIT 1);
END $$;
COMMENT ON FUNCTION topes.watch_named IS 'The watched table that is this form, or NULL';

CREATE OR REPLACE FUNCTION topes.form_key(name text) RETURNS bigint
LANGUAGE sql STABLE
RETURN coalesce((topes.watch_named(name)).form, topes.digest(0, name));
COMMENT ON FUNCTION topes.form_key IS 'The key of a form or a watched table';
