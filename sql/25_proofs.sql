-- A compiled format asks this, and does not assume it, because a dump may be restored into another
-- encoding. It is immutable so that the planner folds the question away.
CREATE OR REPLACE FUNCTION topes.is_utf8() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN pg_catalog.getdatabaseencoding() OPERATOR(pg_catalog.=) 'UTF8';
END $$;
COMMENT ON FUNCTION topes.is_utf8 IS 'Whether a regex here takes its escapes as Unicode';

CREATE OR REPLACE FUNCTION topes.byte(value text, place integer) RETURNS integer
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteaGetByte';
COMMENT ON FUNCTION topes.byte IS 'One byte of a text, counting from 0';
