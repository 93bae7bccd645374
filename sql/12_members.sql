-- What belongs to the extension. PostgreSQL drops its members with it, and dumps none of them.

CREATE OR REPLACE FUNCTION topes.extension() RETURNS oid
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT oid FROM pg_extension WHERE extname = 'topes');
COMMENT ON FUNCTION topes.extension IS 'The number of the extension';

CREATE OR REPLACE FUNCTION topes.is_member(catalog regclass, object oid) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (
    SELECT FROM pg_depend WHERE classid = catalog AND objid = object AND deptype = 'e'
      AND refobjid = topes.extension());
COMMENT ON FUNCTION topes.is_member IS 'Whether an object is a member of the extension';
