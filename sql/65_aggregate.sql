-- Inference for a column of any size. topes_py/plpython/aggregate.py describes the state.

-- A SET clause would cost each row as much again, so every name is qualified instead.
CREATE OR REPLACE FUNCTION topes.gather(state text, value text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    value := pg_catalog.textcat(',', pg_catalog.to_json(value)::pg_catalog.text);
    IF pg_catalog.octet_length(state) OPERATOR(pg_catalog.<) pg_catalog.encode(
        pg_catalog.substr(state::topes.bytes::pg_catalog.bytea, 1, 10), 'escape')::integer
    THEN
        RETURN pg_catalog.textcat(state, value);
    END IF;
    RETURN topes.call('aggregate.condense', ARRAY[pg_catalog.textcat(state, value)]);
END $$;
COMMENT ON FUNCTION topes.gather IS 'Adds a value to the state of topes_infer_agg';

CREATE OR REPLACE FUNCTION topes.combine(state text, other text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('aggregate.condense', ARRAY[state, other]);
COMMENT ON FUNCTION topes.combine IS 'Joins two states of topes_infer_agg';

CREATE OR REPLACE FUNCTION topes.finish(state text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('aggregate.finish', ARRAY[state]);
COMMENT ON FUNCTION topes.finish IS 'The format for a state of topes_infer_agg';

CREATE OR REPLACE AGGREGATE @extschema@.topes_infer_agg(example text) (
    STYPE = text, SSPACE = 50000, INITCOND = '0000024000', PARALLEL = SAFE,
    SFUNC = topes.gather, COMBINEFUNC = topes.combine, FINALFUNC = topes.finish);
COMMENT ON AGGREGATE @extschema@.topes_infer_agg(text) IS
    'The format of a column of any size, in English';
