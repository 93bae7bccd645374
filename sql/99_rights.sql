-- The rights on all of the extension's objects. No other file in sql/ may grant or revoke.
--
-- Two things would go wrong with plain GRANTs. ALTER DEFAULT PRIVILEGES applies to an extension's
-- objects too. And a GRANT in an update records all of an object's rights as its initial ones,
-- which pg_dump leaves out, so that what a DBA had granted is lost at the next restore.
--
-- So only the difference between the rights that an object was born with and those that it is meant
-- to have is applied, and the latter are recorded as initial. What a DBA did since then stays.

-- Rights are written as psql's \dp shows them: "=r" is SELECT for PUBLIC.
CREATE OR REPLACE FUNCTION topes.intended_rights()
RETURNS TABLE (catalog oid, object oid, kind "char", schema oid, owner oid, rights text[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    -- Any other function has only its caller's rights, or else asks who that is.
    SELECT tableoid, oid, 'f'::"char", pronamespace, proowner, CASE
        WHEN proname IN ('import_from', 'act_for_users', 'before_change', 'after_change',
            'after_version', 'before_ddl', 'after_ddl') THEN '{}'
        ELSE ARRAY['=X'] END
    FROM pg_proc WHERE topes.is_member(tableoid, oid)
    UNION ALL
    -- The database's owner has what it takes to dump the database and to restore it.
    SELECT tableoid, oid, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relnamespace,
        relowner, CASE
        WHEN relname = 'formats' THEN '{=r, pg_database_owner=arwd}'
        WHEN relname = 'versions' THEN '{=r, pg_database_owner=ard}'
        WHEN relname IN ('enforced', 'mappings') THEN '{=r}'
        WHEN relkind = 'r' THEN '{pg_database_owner=ar}'
        WHEN relkind = 'S' THEN '{pg_database_owner=rw}'
        ELSE '{}'::text[] END
    FROM pg_class WHERE relnamespace = 'topes'::regnamespace AND relkind IN ('r', 'v', 'S')
      AND topes.is_member(tableoid, oid)
    UNION ALL
    SELECT tableoid, oid, 'n', NULL, nspowner,
        CASE nspname WHEN '_topes' THEN '{=U, pg_database_owner=UC}' ELSE '{=U}'::text[] END
    FROM pg_namespace WHERE topes.is_member(tableoid, oid)
$$;
COMMENT ON FUNCTION topes.intended_rights IS 'What others than its owner may do with each object';

CREATE OR REPLACE FUNCTION topes.rights_at_birth(
    catalog oid, object oid, kind "char", schema oid, owner oid)
RETURNS aclitem[] LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH defaults AS (
        SELECT defaclnamespace AS scope, defaclacl AS acl FROM pg_default_acl
        WHERE defaclrole = owner AND lower(defaclobjtype::text) = kind::text)
    SELECT coalesce(
        (SELECT initprivs FROM pg_init_privs
         WHERE (objoid, classoid, objsubid) = (object, catalog, 0)),
        coalesce((SELECT acl FROM defaults WHERE scope = 0), acldefault(kind, owner))
            || (SELECT acl FROM defaults WHERE scope = schema))
$$;
COMMENT ON FUNCTION topes.rights_at_birth IS 'The rights that an object had when it was installed';

DO $$
DECLARE
    o record;
    command text;
BEGIN
    FOR o IN
        SELECT *, topes.rights_at_birth(catalog, object, kind, schema, owner) AS born,
            CASE kind WHEN 'f' THEN 'ROUTINE ' WHEN 'n' THEN 'SCHEMA ' ELSE '' END
                || (pg_identify_object(catalog, object, 0)).identity AS name,
            ARRAY(SELECT item FROM unnest(acldefault(kind, owner)) AS item WHERE item::text !~ '^='
                UNION ALL SELECT format('%s/%s', item, owner::regrole)::aclitem
                FROM unnest(rights) AS item) AS meant
        FROM topes.intended_rights()
    LOOP
        FOR command IN
            SELECT format(CASE WHEN m.grantee IS NULL THEN 'REVOKE %s ON %s FROM %s CASCADE'
                ELSE 'GRANT %s ON %s TO %s' END, privilege_type, o.name,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
            FROM aclexplode(o.born) AS b FULL JOIN aclexplode(o.meant) AS m
                USING (grantee, privilege_type)
            WHERE b.grantee IS NULL OR m.grantee IS NULL
        LOOP
            EXECUTE command;
        END LOOP;
        -- No command sets initial rights alone. Version 17 also notes the roles that they name.
        DELETE FROM pg_init_privs WHERE (objoid, classoid, objsubid) = (o.object, o.catalog, 0);
        INSERT INTO pg_init_privs VALUES (o.object, o.catalog, 0, 'e', o.meant);
        DELETE FROM pg_shdepend
        WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND (classid, objid, objsubid, deptype) = (o.catalog, o.object, 0, 'i');
    END LOOP;
END $$;
