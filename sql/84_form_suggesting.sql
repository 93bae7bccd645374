-- Suggesting. SQL gathers bounded windows of submissions, so the time does not grow with the
-- history. topes_py.forms hides what the asker may not see in them, and weighs the rest.

-- Which submissions are in a window must not depend on a value that will be hidden: if it did, the
-- asker could move the window until that value pushed another out. So others' submissions are taken
-- by age or by an equal value, and in the order of their values only if all are `readable`.
CREATE OR REPLACE FUNCTION topes.windows(
    form_key bigint, target text, filled jsonb, asker bigint, shared boolean, readable boolean,
    prefix text, method text)
RETURNS json LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Larger windows gave the default predictor nothing. Naive Bayes has only the first.
    long_size CONSTANT integer := 5000;
    recent_size CONSTANT integer := CASE method WHEN 'foam' THEN long_size ELSE 100 END;
    own_size CONSTANT integer := 40;
    evidence_size CONSTANT integer := 32;
    own_evidence_size CONSTANT integer := 16;
    neighbours CONSTANT integer := 8;
    target_key bigint := topes.digest(form_key, target);
    start text COLLATE "C" := CASE WHEN method <> 'foam' THEN topes.term(prefix) END;
BEGIN
    RETURN (
    WITH evidence AS MATERIALIZED (
        SELECT key AS name, topes.digest(form_key, key) AS key,
            topes.term(value) COLLATE "C" AS entered, topes.number_in(value) AS amount
        FROM jsonb_each_text(filled) WHERE method <> 'foam'
    ), latest AS MATERIALIZED (
        SELECT * FROM (
            (SELECT false AS own, author, fields FROM topes.submissions
             WHERE shared AND form = form_key AND NOT private
             ORDER BY id DESC LIMIT recent_size)
            UNION ALL
            (SELECT false, author, fields FROM topes.submissions
             WHERE NOT shared AND author = asker AND form = form_key
             ORDER BY id DESC LIMIT recent_size)
            UNION ALL
            (SELECT true, author, fields FROM topes.submissions
             WHERE author = asker AND form = form_key
             ORDER BY id DESC LIMIT own_size)) AS found
        -- Another's submission counts without the field too, as its value may have been refused.
        WHERE fields ? target OR author <> asker
    ), chosen (name, own, ids) AS (
        -- The submissions that agree with each filled field: the user's, then everyone's.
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
        FROM evidence WHERE shared AND readable AND amount IS NOT NULL AND (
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
        WHERE start <> '' AND shared AND readable
    ), windows (one) AS (
        -- Each array is the arguments of a Context in topes_py.forms.history.
        SELECT json_build_array(NULL, whose.own, authors, entries, (
            SELECT coalesce(json_object_agg(name, ARRAY(
                SELECT fields ->> name FROM latest WHERE own = whose.own)), '{}')
            FROM jsonb_object_keys(filled) AS name))
        FROM (VALUES (false), (true)) AS whose (own), LATERAL (
            SELECT array_agg(author) AS authors, array_agg(fields ->> target) AS entries
            FROM latest WHERE own = whose.own HAVING count(*) > 0) AS found
        UNION ALL
        SELECT one FROM chosen, LATERAL (
            SELECT json_build_array(name, own, array_agg(author), array_agg(value), '{}'::json)
            FROM (SELECT author, fields ->> target AS value FROM topes.submissions
                  WHERE id = ANY (ids) ORDER BY id DESC) AS found
            WHERE (value IS NOT NULL OR author <> asker)
              AND (name <> target OR starts_with(topes.term(value), start))
            HAVING count(*) > 0) AS found (one)
        UNION ALL  -- Where values may be hidden, what has been typed is sought by age.
        SELECT json_build_array(target, false, array_agg(author), array_agg(value), '{}'::json)
        FROM (SELECT author, fields ->> target AS value FROM topes.submissions
              WHERE start <> '' AND shared AND NOT readable AND form = form_key AND NOT private
              ORDER BY id DESC LIMIT long_size) AS found
        WHERE starts_with(topes.term(value), start) HAVING count(*) > 0
    )
    SELECT coalesce(json_agg(one), '[]') FROM windows);
END $$;
COMMENT ON FUNCTION topes.windows IS 'The submissions that bear on a field, with nothing hidden';

CREATE OR REPLACE FUNCTION topes.pack(value text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE RETURN encode(convert_to(value, getdatabaseencoding()), 'base64');
COMMENT ON FUNCTION topes.pack IS 'The bytes of a text as it is stored, in base64';

CREATE OR REPLACE FUNCTION topes.predict(
    form_key bigint, target text, filled jsonb, asker bigint, shared boolean, prefix text,
    method text)
RETURNS TABLE (value text, probability float8, source text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A table that names no users is open to those who may read it, and only they get this far.
    readable boolean := EXISTS (
        SELECT FROM topes.watches WHERE form = form_key AND user_column IS NULL);
    -- Behind a borrowed role, the asker may be one of the witnesses under their own name.
    quorum integer := CASE WHEN readable THEN 1
        ELSE topes.quorum() + topes.role_is_borrowed()::integer END;
    evidence jsonb := coalesce(filled - target, '{}');
    windows json := topes.windows(
        form_key, target, evidence, asker, shared, readable, prefix, method);
    packed text := topes.call('forms.predict', ARRAY[
        method, asker::text, quorum::text, topes.pack(windows::text), topes.pack(evidence::text)]);
    reply json := convert_from(decode(packed, 'base64'), getdatabaseencoding());
BEGIN
    RETURN QUERY
    SELECT * FROM json_to_recordset(reply) AS s (value text, probability float8, source text)
    WHERE starts_with(lower(s.value), lower(prefix COLLATE "default"))
      -- A secret may have been stored before the list had it, or restored from an older dump.
      AND NOT topes.is_secret_field(target) AND NOT topes.is_secret_value(s.value)
      AND NOT topes.is_pin(target, s.value);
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
        SELECT f.*, s.probability FROM topes.strengths_for(ARRAY[asker]) AS s,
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
            SELECT f.name
            FROM topes.strengths_for(ARRAY[asker]) AS s JOIN topes.fields f ON f.field = s.other
            WHERE s.field = topes.digest(form_key, e.key) AND f.form = mapping.form
              AND NOT s.dormant AND s.probability >= 0.25
            ORDER BY s.probability DESC, s.other LIMIT 1) AS best;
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
    ELSIF topes.is_secret_field(field) THEN
        RETURN;  -- Not even through a mapping from a field with a harmless name.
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
