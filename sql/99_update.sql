-- After an update, each format is compiled again by the new code. A new install has none.

DO $$
DECLARE
    functions regprocedure[] := ARRAY(
        SELECT objid FROM pg_depend JOIN pg_extension e ON refobjid = e.oid AND refclassid = e.tableoid
        WHERE extname = 'topes' AND classid = 'pg_proc'::regclass AND deptype = 'x');
    generated regprocedure;
BEGIN
    -- An extension's script may replace only its members, so they join it for a moment.
    FOREACH generated IN ARRAY functions LOOP
        EXECUTE format('ALTER EXTENSION topes ADD FUNCTION %s', generated);
    END LOOP;
    PERFORM topes.generate(name, format) FROM topes.formats;
    FOR generated IN
        SELECT objid FROM pg_depend JOIN pg_extension e ON refobjid = e.oid AND refclassid = e.tableoid
        WHERE extname = 'topes' AND classid = 'pg_proc'::regclass AND deptype IN ('e', 'x')
        GROUP BY objid HAVING count(DISTINCT deptype::text) = 2
    LOOP
        EXECUTE format('ALTER EXTENSION topes DROP FUNCTION %s', generated);
    END LOOP;
END $$;
