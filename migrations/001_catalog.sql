-- CREATE EXTENSION topes SCHEMA topes finds the schema there already. Functions that run as a
-- superuser look names up in it, so it must be one that no other role has had a hand in.
DO $$
DECLARE
    existing oid := to_regnamespace('topes');
BEGIN
    IF existing IS NULL THEN
        CREATE SCHEMA topes;
    ELSIF EXISTS (SELECT FROM pg_namespace, pg_roles r
                  WHERE pg_namespace.oid = existing AND NOT rolsuper
                    AND (r.oid = nspowner OR has_schema_privilege(r.oid, existing, 'CREATE')))
       OR EXISTS (SELECT FROM pg_depend
                  WHERE (refclassid, refobjid) = ('pg_namespace'::regclass, existing)
                    AND classid NOT IN ('pg_extension'::regclass, 'pg_default_acl'::regclass))
    THEN
        RAISE duplicate_schema USING
            MESSAGE = 'schema "topes" is in use, or open to a role that is not a superuser',
            HINT = 'Rename it, or have a superuser create it anew and empty.';
    END IF;
END $$;
COMMENT ON SCHEMA topes IS 'The catalog and the internals of the topes extension';
GRANT USAGE ON SCHEMA topes TO PUBLIC;

CREATE TABLE topes.formats (
    name text COLLATE "C" PRIMARY KEY,
    format text NOT NULL
);
COMMENT ON TABLE topes.formats IS 'The saved formats, in English';
GRANT SELECT ON topes.formats TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('topes.formats', '');

CREATE TYPE topes.reply AS (result text, sqlstate text, message text, detail text, hint text);

-- Text has the layout of bytea. Two casts through this type cost nothing, and let the server's
-- functions on bytes read a text. A single cast would change what ::bytea means to everyone.
CREATE TYPE topes.bytes;
CREATE FUNCTION topes.bytes_in(cstring) RETURNS topes.bytes
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteain';
COMMENT ON FUNCTION topes.bytes_in IS 'Reads topes.bytes, as bytea is read';
CREATE FUNCTION topes.bytes_out(topes.bytes) RETURNS cstring
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteaout';
COMMENT ON FUNCTION topes.bytes_out IS 'Writes topes.bytes, as bytea is written';
CREATE TYPE topes.bytes (INPUT = topes.bytes_in, OUTPUT = topes.bytes_out, LIKE = bytea);
CREATE CAST (text AS topes.bytes) WITHOUT FUNCTION;
CREATE CAST (topes.bytes AS bytea) WITHOUT FUNCTION;
