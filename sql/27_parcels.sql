-- Parcels: data that a dump writes out with the schema, and so brings back before any table's rows.
--
-- A parcel is a domain in the schema _topes, with some JSON as its default:
--
--   CREATE DOMAIN _topes.format_zip_4a70fe9aa6436e02 AS jsonb DEFAULT '{"format": "...", ...}';
--
-- The database's owner may create one, so that it can restore its own dump. That gives it no other
-- power, since a parcel is only ever read as text, and never run. A dump writes types before tables
-- and functions, in the order of their schemas' names: hence a domain, and the underscore.

CREATE OR REPLACE FUNCTION topes.parcel(label text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN '_topes.' || quote_ident(label);
COMMENT ON FUNCTION topes.parcel IS 'The quoted name of a parcel';

CREATE OR REPLACE FUNCTION topes.read_parcel(label text) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on
SET quote_all_identifiers = off AS $$
DECLARE
    literal text := (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type
                     WHERE typname = label::name COLLATE "C"
                       AND typnamespace = '_topes'::regnamespace);
BEGIN
    RETURN replace(substr(left(literal, -length('''::jsonb')), 2), '''''', '''')::jsonb;
END $$;
COMMENT ON FUNCTION topes.read_parcel IS 'What is in a parcel, or NULL if there is none';

-- The domain is made anew, since to alter one could run the checks that its owner had put on it.
CREATE OR REPLACE FUNCTION topes.write_parcel(label text, contents jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = error AS $$
DECLARE
    parcel text := topes.parcel(label);
BEGIN
    IF contents IS NOT DISTINCT FROM topes.read_parcel(label) THEN
        RETURN;
    END IF;
    EXECUTE format('DROP DOMAIN IF EXISTS %s', parcel);
    IF contents IS NOT NULL THEN
        EXECUTE format('CREATE DOMAIN %s AS jsonb DEFAULT %L', parcel, contents);
        IF topes.is_member('pg_type', parcel::regtype) THEN  -- As it is if made during an update.
            EXECUTE format('ALTER EXTENSION topes DROP DOMAIN %s', parcel);
        END IF;
        EXECUTE format('ALTER DOMAIN %s OWNER TO pg_database_owner', parcel);
    END IF;
END $$;
COMMENT ON FUNCTION topes.write_parcel IS 'Writes a parcel or, given NULL, removes it';

CREATE OR REPLACE FUNCTION topes.pack_format(
    key text, english text, gained text[] DEFAULT '{}', lost text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    label text := 'format_' || key;
    earlier text[] := ARRAY(
        SELECT version COLLATE "C"
        FROM jsonb_array_elements_text(topes.read_parcel(label) -> 'earlier') AS version
        WHERE version IS DISTINCT FROM lost
        UNION SELECT version FROM unnest(gained) AS version WHERE version IS NOT NULL
        ORDER BY 1);
BEGIN
    PERFORM topes.write_parcel(label, CASE WHEN english IS NOT NULL OR earlier <> '{}'
        THEN jsonb_build_object('format', english, 'earlier', earlier) END);
END $$;
COMMENT ON FUNCTION topes.pack_format IS
    'Writes the parcel of a format: its text, or NULL once it is dropped, and its earlier versions';

-- This is what ALTER FUNCTION ... DEPENDS ON EXTENSION records, and a domain has no such command.
CREATE OR REPLACE FUNCTION topes.tie_parcels() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO pg_depend
    SELECT tableoid, oid, 0, 'pg_extension'::regclass::oid, topes.extension(), 0, 'x'::"char"
    FROM pg_type WHERE typnamespace = '_topes'::regnamespace AND typtype = 'd'
    EXCEPT SELECT * FROM pg_depend WHERE deptype = 'x'
$$;
COMMENT ON FUNCTION topes.tie_parcels IS 'Lets DROP EXTENSION take the parcels with it';
