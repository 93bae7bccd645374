-- Suggesting. SQL gathers a bounded window of submissions for each context, so the time does not
-- grow with the history, and topes_py.forms weighs them.

CREATE OR REPLACE FUNCTION topes.contexts(
    form_key bigint, target text, filled jsonb, asker bigint, shared boolean, prefix text,
    method text)
RETURNS json LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Larger windows gave the default predictor nothing. Naive Bayes has only the first.
    recent_size CONSTANT integer := CASE method WHEN 'foam' THEN 5000 ELSE 100 END;
    own_size CONSTANT integer := 40;
    evidence_size CONSTANT integer := 32;
    own_evidence_size CONSTANT integer := 16;
    neighbours CONSTANT integer := 8;
    target_key bigint := topes.digest(form_key, target);
    start text COLLATE "C" := topes.term(prefix);
BEGIN
    RETURN (
    WITH recent AS MATERIALIZED (
        SELECT author, fields, fields ->> target AS value FROM (
            (SELECT author, fields FROM topes.submissions
             WHERE shared AND form = form_key AND NOT private
             ORDER BY id DESC LIMIT recent_size)
            UNION ALL
            (SELECT author, fields FROM topes.submissions
             WHERE NOT shared AND author = asker AND form = form_key
             ORDER BY id DESC LIMIT recent_size)) AS latest
        WHERE fields ? target
    ), evidence AS MATERIALIZED (
        SELECT key AS name, topes.digest(form_key, key) AS key,
            topes.term(value) COLLATE "C" AS entered, value AS given,
            topes.number_in(value) AS amount
        FROM jsonb_each_text(filled) WHERE method <> 'foam'
    ), windows (name, own, ids) AS (
        -- The user's latest submissions.
        SELECT NULL, true, ARRAY(
            SELECT id FROM topes.submissions
            WHERE author = asker AND form = form_key
            ORDER BY id DESC LIMIT own_size)
        UNION ALL  -- Those that agree with each filled field: the user's, then everyone's.
        SELECT name, true, ARRAY(
            SELECT submission FROM topes.cells
            WHERE author = asker AND field = key AND term = entered
            ORDER BY submission DESC LIMIT own_evidence_size)
        FROM evidence
        UNION ALL
        SELECT name, false, ARRAY(
            SELECT submission FROM topes.cells
            WHERE field = key AND term = entered AND NOT private
            ORDER BY submission DESC LIMIT evidence_size)
        FROM evidence WHERE shared
        UNION ALL  -- A number is also evidence by the range that its nearest neighbours span.
        SELECT name, false, ARRAY(
            (SELECT submission FROM topes.cells
             WHERE field = key AND number <= amount AND NOT private
             ORDER BY number DESC LIMIT neighbours)
            UNION ALL
            (SELECT submission FROM topes.cells
             WHERE field = key AND number > amount AND NOT private
             ORDER BY number LIMIT neighbours))
        FROM evidence WHERE shared AND amount IS NOT NULL AND (
            SELECT true FROM topes.cells
            WHERE field = key AND term = entered AND NOT private
            ORDER BY submission DESC OFFSET neighbours LIMIT 1) IS NULL
        UNION ALL  -- What has been typed finds values that are in no other window.
        SELECT target, true, ARRAY(
            SELECT submission FROM topes.cells
            WHERE author = asker AND field = target_key AND term >= start
            ORDER BY term LIMIT own_size)
        WHERE start <> ''
        UNION ALL
        SELECT target, false, ARRAY(
            SELECT submission FROM topes.cells
            WHERE field = target_key AND term >= start AND NOT private
            ORDER BY term LIMIT recent_size)
        WHERE start <> '' AND shared
    ), contexts (context) AS (
        -- Each array is the arguments of a Context in topes_py.forms.history.
        SELECT json_build_array(NULL, false, array_agg(author), array_agg(value))
        FROM recent HAVING count(*) > 0
        UNION ALL
        SELECT context FROM windows, LATERAL (
            SELECT json_build_array(name, own, array_agg(author), array_agg(value),
                -- In how many of the filled fields each submission differs.
                array_agg((
                    SELECT count(*) FROM evidence e WHERE fields ->> e.name IS DISTINCT FROM e.given
                )) FILTER (WHERE name IS NULL))
            FROM (SELECT author, fields, fields ->> target AS value FROM topes.submissions
                  WHERE id = ANY (ids) ORDER BY id DESC) AS found
            WHERE value IS NOT NULL
              AND (name IS DISTINCT FROM target OR starts_with(topes.term(value), start))
            HAVING count(*) > 0) AS one (context)
    )
    SELECT json_build_array(
        (SELECT json_agg(context) FROM contexts),
        (SELECT json_object_agg(name, ARRAY(SELECT fields ->> name FROM recent))
         FROM jsonb_object_keys(filled) AS name)));
END $$;
COMMENT ON FUNCTION topes.contexts IS
    'The contexts of a field, and the latest values of the evidence';

CREATE OR REPLACE FUNCTION topes.predict(
    form_key bigint, target text, filled jsonb, asker bigint, shared boolean, prefix text,
    method text)
RETURNS TABLE (value text, probability float8, source text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A table that names no users is open to those who may read it, and only they get this far.
    readable boolean := EXISTS (
        SELECT FROM topes.watches WHERE form = form_key AND user_column IS NULL);
    gathered json := topes.contexts(
        form_key, target, filled - target, asker, shared, prefix, method);
    reply json := topes.call(
        'forms.predict', ARRAY[method, asker::text, readable::text, gathered::text, filled::text]);
BEGIN
    RETURN QUERY
    SELECT * FROM json_to_recordset(reply) AS s (value text, probability float8, source text)
    WHERE starts_with(lower(s.value), lower(prefix COLLATE "default"));
END $$;
COMMENT ON FUNCTION topes.predict IS 'What one form''s own submissions suggest';

CREATE OR REPLACE FUNCTION topes.predict_through_mappings(
    form_key bigint, target text, filled jsonb, asker bigint, shared boolean, prefix text,
    method text)
RETURNS TABLE (value text, probability float8, source text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    mapping record;
    evidence jsonb;
BEGIN
    FOR mapping IN
        SELECT f.*, s.probability FROM topes.strengths s,
            LATERAL (SELECT * FROM topes.fields WHERE field = s.other LIMIT 1) AS f
        WHERE s.field = topes.digest(form_key, target) AND NOT s.dormant AND s.probability >= 0.1
          AND topes.may_read_form(f.form, f.form_name)
          -- An application's right to read a table is not its users' right, on some other form.
          AND (asker = topes.digest(0, topes.caller()) OR NOT EXISTS (
              SELECT FROM topes.watches w WHERE w.form = f.form AND user_column IS NULL))
        ORDER BY EXISTS (SELECT FROM topes.cells WHERE author = asker AND field = s.other) DESC,
            s.probability DESC, s.other
        LIMIT 3
    LOOP
        SELECT coalesce(jsonb_object_agg(best.name, e.value), '{}') INTO evidence
        FROM jsonb_each_text(filled - target) AS e, LATERAL (
            SELECT f.name FROM topes.strengths s JOIN topes.fields f ON f.field = s.other
            WHERE s.field = topes.digest(form_key, e.key) AND f.form = mapping.form
              AND NOT s.dormant AND s.probability >= 0.25
            ORDER BY s.probability DESC LIMIT 1) AS best;
        -- The mapping already allows for a user entering something new, so their own values share
        -- it all.
        RETURN QUERY
        SELECT p.value,
            mapping.probability * p.probability
                / CASE p.source WHEN 'user' THEN sum(p.probability) OVER () ELSE 1 END,
            format('mapping %s.%s', mapping.form_name, mapping.name)
        FROM topes.predict(mapping.form, mapping.name, evidence, asker, shared, prefix, method) AS p
        WHERE p.value <> '';
    END LOOP;
END $$;
COMMENT ON FUNCTION topes.predict_through_mappings IS
    'What the best mapped fields suggest, discounted';

CREATE OR REPLACE FUNCTION @extschema@.topes_suggest(
    form text, field text, filled jsonb DEFAULT '{}', user_id text DEFAULT NULL,
    prefix text DEFAULT '', top integer DEFAULT 10, space text DEFAULT 'public',
    method text DEFAULT 'auto')
RETURNS TABLE (value text, probability float8, source text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET jit = off AS $$
DECLARE
    distinguishing CONSTANT float8 := 0.75;
    asker bigint := topes.author(user_id, space);
    shared boolean := space = 'public';
    form_key bigint := topes.form_key(form);
    fmt text := CASE WHEN space <> 'hashed'
        THEN topes.tied_format(topes.digest(form_key, field)) END;
BEGIN
    method := coalesce(method, 'auto');
    prefix := coalesce(prefix, '');
    filled := topes.read_fields(coalesce(filled, '{}'), space);
    IF method NOT IN ('auto', 'foam') THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('there is no method %s', topes.quoted(method)),
            HINT = 'Use ''auto'' or ''foam''.';
    ELSIF form IS NOT NULL AND NOT topes.may_read_form(form_key, form) THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('permission denied for form %s', topes.quoted(form)),
            HINT = 'It is a watched table: you must be able to read all of its rows.';
    END IF;
    RETURN QUERY
    WITH direct AS MATERIALIZED (
        SELECT * FROM topes.predict(form_key, field, filled, asker, shared, prefix, method) AS p
        WHERE topes.fits_tie(fmt, p.value)
    ), found AS (
        TABLE direct
        UNION ALL
        SELECT * FROM topes.predict_through_mappings(
            form_key, field, filled, asker, shared, prefix, method) AS p
        WHERE topes.fits_tie(fmt, p.value) AND (
            NOT EXISTS (SELECT FROM direct d WHERE d.probability >= distinguishing)
            OR NOT EXISTS (
                SELECT FROM topes.submissions s WHERE s.author = asker AND s.form = form_key))
    ), best AS (
        SELECT DISTINCT ON (f.value) * FROM found f ORDER BY f.value, f.probability DESC
    )
    -- Forms that disagree share the probability, so that at most one value is distinguishing.
    SELECT b.value, b.probability / greatest(1, sum(b.probability) OVER ()), b.source
    FROM best b ORDER BY 2 DESC, 1 LIMIT top;
END $$;
COMMENT ON FUNCTION @extschema@.topes_suggest IS
    'The likely values of a form''s field, given those filled so far; '
    '0.75 or more may be filled in';
