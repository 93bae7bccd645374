-- The one way from SQL into topes_py.

CREATE OR REPLACE FUNCTION topes.import_from(directory text) RETURNS void
LANGUAGE plpython3u PARALLEL SAFE AS $$
    import sys
    sys.path.insert(0, directory)
    from topes_py.plpython import serve
    GD["topes"] = serve
$$;
COMMENT ON FUNCTION topes.import_from IS 'Imports topes_py into this connection';

-- The path is the server's own, asked for at run time: no role can choose it, and it stays right
-- after pg_upgrade. The import must happen in this process, so no query may go to a worker.
CREATE OR REPLACE FUNCTION topes.load() RETURNS void
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET max_parallel_workers_per_gather = 0 AS $$
    SELECT topes.import_from(setting || '/topes') FROM pg_config() WHERE name = 'SHAREDIR'
$$;
COMMENT ON FUNCTION topes.load IS 'Imports the installed topes_py';

CREATE OR REPLACE FUNCTION topes.is_loaded() RETURNS boolean
LANGUAGE plpython3u STABLE PARALLEL SAFE AS $$
    return "topes" in GD
$$;
COMMENT ON FUNCTION topes.is_loaded IS 'Whether this connection has imported topes_py';

CREATE OR REPLACE FUNCTION topes.python(action text, arguments text[], examples text[])
RETURNS topes.reply LANGUAGE plpython3u STABLE PARALLEL SAFE AS $$
    return GD["topes"](plpy, action, arguments, examples)
$$;
COMMENT ON FUNCTION topes.python IS 'Runs an action of topes_py';

CREATE OR REPLACE FUNCTION topes.ready_for(action text) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    ignored pg_catalog.text;
BEGIN
    IF NOT topes.is_loaded() THEN
        ignored := topes.load();  -- PERFORM may run in a worker, and an assignment never does.
    END IF;
    RETURN action;
END $$;
COMMENT ON FUNCTION topes.ready_for IS 'Gives back the action, once topes_py is loaded to run it';

CREATE OR REPLACE FUNCTION topes.result_of(reply topes.reply) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF reply.sqlstate IS NULL THEN
        RETURN reply.result;
    ELSIF reply.detail IS NULL THEN
        RAISE USING ERRCODE = reply.sqlstate, MESSAGE = reply.message, HINT = reply.hint;
    END IF;
    RAISE USING
        ERRCODE = reply.sqlstate, MESSAGE = reply.message, DETAIL = reply.detail, HINT = reply.hint;
END $$;
COMMENT ON FUNCTION topes.result_of IS 'The result in a reply, or its error, raised cleanly';

-- The examples pass through no PL/pgSQL, which would copy them twice.
CREATE OR REPLACE FUNCTION topes.call(action text, arguments text[], examples text[] DEFAULT NULL)
RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.result_of(topes.python(topes.ready_for(action), arguments, examples));
COMMENT ON FUNCTION topes.call IS 'Runs an action of topes_py';
