-- Writing a format's generated functions.
--
-- They are members of the extension, so no dump has them. Every role runs them, a superuser too,
-- and so they must never come from a file that another role restores. A dump has the formats'
-- text, from which they are compiled again.

CREATE OR REPLACE FUNCTION topes.define(name text, parameters text, definition text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_new boolean := to_regproc(name) IS NULL;
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION %s%s %s', name, parameters, definition);
    IF is_new THEN
        EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', name);
        IF NOT topes.is_member('pg_proc', name::regproc) THEN  -- During an update, it is already.
            EXECUTE format('ALTER EXTENSION topes ADD FUNCTION %s', name);
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION topes.define IS 'Creates or replaces a generated function';

-- Plans notice a replaced function, but a connection reads a domain's constraints again only
-- after some constraint has changed.
CREATE OR REPLACE FUNCTION topes.refresh_domains() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CREATE DOMAIN topes.fleeting AS boolean CHECK (VALUE);
    DROP DOMAIN topes.fleeting;
END $$;
COMMENT ON FUNCTION topes.refresh_domains IS 'Makes every connection plan its domains again';

CREATE OR REPLACE FUNCTION topes.compile(key text, english text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    getter text := topes.routine('english', key);
    matcher text := topes.routine('match', key);
    scorer text := topes.routine('score', key);
    prover text := topes.routine('valid', key);
    gate text := topes.routine('gate', key);
BEGIN
    PERFORM topes.define(getter, '()', format(
        'RETURNS text LANGUAGE sql STABLE PARALLEL SAFE RETURN %L', english));
    -- The planner charges every row for this function, though few reach it: hence the cost.
    PERFORM topes.define(matcher, '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 1
         SET search_path = pg_catalog, pg_temp AS %L',
        format($body$BEGIN
            IF getdatabaseencoding() = 'UTF8' THEN
                IF %s THEN RETURN 1; END IF;
            END IF;
            RETURN topes.match(%s(), value);
        END$body$, topes.call('saving.unicode_proof', ARRAY[english]), getter)));
    PERFORM topes.define(scorer, '(value text)',
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.score_expression', ARRAY[english, matcher || '(value)']));
    PERFORM topes.define(prover, '(value text)',
        'RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.quick_proof', ARRAY[english]));
    PERFORM topes.define(gate, '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 10 AS %L',
        format('BEGIN IF %s(value) THEN RETURN 1::pg_catalog.float8; END IF; RETURN %s(value); END',
            prover, scorer)));
END $$;
COMMENT ON FUNCTION topes.compile IS 'Writes the functions of a format';

CREATE OR REPLACE FUNCTION topes.generate(key text, english text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_new boolean := topes.compiled_english(key) IS NULL;
    routine text;
BEGIN
    IF english IS NOT NULL THEN
        PERFORM topes.compile(key, english);
        IF is_new THEN
            PERFORM topes.redirect(topes.compiled_keys(), ARRAY[key]);
        END IF;
    ELSE
        PERFORM topes.redirect(array_remove(topes.compiled_keys(), key), ARRAY[key]);
        FOR routine IN
            SELECT topes.routine(role, key)
            FROM unnest(ARRAY['valid', 'gate', 'score', 'match', 'english']) AS role
        LOOP
            EXECUTE format('ALTER EXTENSION topes DROP FUNCTION %s; DROP FUNCTION %1$s', routine);
        END LOOP;
    END IF;
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.generate IS 'Puts a format into force or, given NULL, takes it away';

-- Release 0.1.0 kept the generated functions out of the extension, and so they are in its dumps.
CREATE OR REPLACE FUNCTION topes.strays() RETURNS SETOF pg_proc
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM pg_proc p WHERE pronamespace = 'topes'::regnamespace AND oid IN (
        SELECT objid FROM pg_depend
        WHERE (refclassid, refobjid) = ('pg_extension'::regclass, topes.extension())
          AND classid = 'pg_proc'::regclass AND deptype = 'x')
      AND proname ~ '^(score|shortcut|bucket_[0-9a-f]+|[a-z]+_.*_[0-9a-f]{16})$'
$$;
COMMENT ON FUNCTION topes.strays IS 'The generated functions that are not in the extension yet';

CREATE OR REPLACE FUNCTION topes.regenerate() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
    keys text[];
BEGIN
    FOR command IN
        SELECT format('ALTER FUNCTION %s NO DEPENDS ON EXTENSION topes; '
            'ALTER EXTENSION topes ADD FUNCTION %1$s', oid::regprocedure)
        FROM topes.strays()
        UNION ALL  -- In SQL_ASCII, 0.1.0 began a key with nine bytes of the name.
        SELECT format('ALTER FUNCTION %s RENAME TO %I', oid::regprocedure, proper)
        FROM topes.strays(), topes.formats, topes.key(name) AS key,
            concat(split_part(proname, '_', 1), '_', key) AS proper
        WHERE right(proname, 16) = right(key, 16) AND proname::text <> proper COLLATE "C"
    LOOP
        EXECUTE command;
    END LOOP;
    keys := topes.compiled_keys();
    PERFORM topes.compile(key, topes.compiled_english(key)) FROM unnest(keys) AS key;
    PERFORM topes.redirect(keys, keys), topes.refresh_domains();
    PERFORM topes.pack_format(key, topes.compiled_english(key)) FROM unnest(keys) AS key;
END $$;
COMMENT ON FUNCTION topes.regenerate IS 'Compiles every format again, with the code now installed';
