-- After an update, each format is compiled again by the new code. A new install has none.

CREATE OR REPLACE FUNCTION topes.generated_functions() RETURNS SETOF regprocedure
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT objid FROM pg_depend JOIN pg_extension e ON refobjid = e.oid AND refclassid = e.tableoid
    WHERE extname = 'topes' AND classid = 'pg_proc'::regclass AND deptype = 'x'
$$;
COMMENT ON FUNCTION topes.generated_functions IS 'The functions that depend on the extension';

-- An extension's script may replace only its members, so the generated functions join it for a
-- moment. Any that the script creates are members from the start, and leave with the rest.
DO $$
DECLARE
    generated regprocedure;
BEGIN
    FOR generated IN SELECT topes.generated_functions() LOOP
        EXECUTE format('ALTER EXTENSION topes ADD FUNCTION %s', generated);
    END LOOP;
    PERFORM topes.generate(name, format) FROM topes.formats;
    FOR generated IN SELECT topes.generated_functions() LOOP
        EXECUTE format('ALTER EXTENSION topes DROP FUNCTION %s', generated);
    END LOOP;
END $$;
