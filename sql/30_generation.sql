-- Writing a format's generated functions. Only the catalog's triggers call these.

CREATE OR REPLACE FUNCTION topes.define(signature text, definition text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION %s %s', signature, definition);
    EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', signature);
    -- Not a member of the extension, so it is dumped; but it is dropped with it.
    EXECUTE format('ALTER FUNCTION %s DEPENDS ON EXTENSION topes', signature);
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

CREATE OR REPLACE FUNCTION topes.generate(fmt text, english text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text := topes.key(fmt);
    getter text := topes.routine('english', key);
    matcher text := topes.routine('match', key);
    scorer text := topes.routine('score', key);
    prover text := topes.routine('valid', key);
    gate text := topes.routine('gate', key);
BEGIN
    PERFORM topes.define(getter || '()', format(
        'RETURNS text LANGUAGE sql STABLE PARALLEL SAFE RETURN %L', english));
    -- The planner charges every row for this function, though few reach it: hence the cost.
    PERFORM topes.define(matcher || '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 1
         SET search_path = pg_catalog, pg_temp AS %L',
        format($body$BEGIN
            IF getdatabaseencoding() = 'UTF8' THEN
                IF %s THEN RETURN 1; END IF;
            END IF;
            RETURN topes.match(%s(), value);
        END$body$, topes.call('saving.unicode_proof', ARRAY[english]), getter)));
    PERFORM topes.define(scorer || '(value text)',
        'RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.score_expression', ARRAY[english, matcher || '(value)']));
    PERFORM topes.define(prover || '(value text)',
        'RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE RETURN '
        || topes.call('saving.quick_proof', ARRAY[english]));
    PERFORM topes.define(gate || '(value text)', format(
        'RETURNS float8 LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 10 AS %L',
        format('BEGIN IF %s(value) THEN RETURN 1::pg_catalog.float8; END IF; RETURN %s(value); END',
            prover, scorer)));
    PERFORM topes.redirect(key);
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.generate IS 'Compiles a format into its functions';

CREATE OR REPLACE FUNCTION topes.discard(fmt text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text := topes.key(fmt);
BEGIN
    PERFORM topes.redirect(key, leaving_out => key);
    EXECUTE format('DROP FUNCTION %s(text), %s(text), %s(text), %s(text), %s()',
        topes.routine('valid', key), topes.routine('gate', key),
        topes.routine('score', key), topes.routine('match', key), topes.routine('english', key));
    PERFORM topes.refresh_domains();
END $$;
COMMENT ON FUNCTION topes.discard IS 'Drops the functions of a format';

REVOKE ALL ON FUNCTION topes.define, topes.refresh_domains, topes.generate, topes.discard
    FROM PUBLIC;
