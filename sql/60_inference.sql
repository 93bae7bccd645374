-- Learning from examples. These are not parallel safe: to notice a cancel, Python runs a query,
-- which a parallel plan does not allow before PostgreSQL 17.

CREATE OR REPLACE FUNCTION @extschema@.topes_infer(examples text[], method text DEFAULT 'auto')
RETURNS text LANGUAGE sql STABLE
RETURN topes.call('inference.infer', ARRAY[coalesce(method, 'auto')], coalesce(examples, '{}'));
COMMENT ON FUNCTION @extschema@.topes_infer IS 'The format of the examples, in English';

-- A plan made for the examples at hand would hold several copies of them.
CREATE OR REPLACE FUNCTION @extschema@.topes_shapes(
    examples text[], notation text DEFAULT 'signature')
RETURNS TABLE (shape text, count bigint, share float8, example text)
LANGUAGE sql STABLE SET plan_cache_mode = force_generic_plan
BEGIN ATOMIC
    SELECT * FROM json_to_recordset(topes.call(
        'inference.shapes', ARRAY[coalesce(notation, 'signature')], coalesce(examples, '{}'))::json
    ) AS shapes (shape text, count bigint, share float8, example text);
END;
COMMENT ON FUNCTION @extschema@.topes_shapes IS 'The shapes of the examples, most common first';

CREATE OR REPLACE FUNCTION @extschema@.topes_widen(format text, examples text[]) RETURNS text
LANGUAGE sql STABLE
RETURN CASE WHEN format IS NOT NULL
    THEN topes.call('inference.widen', ARRAY[format], coalesce(examples, '{}')) END;
COMMENT ON FUNCTION @extschema@.topes_widen IS
    'A format in English, changed as little as it takes for the examples to be valid';
