-- Adding submissions, and taking them away.

CREATE OR REPLACE FUNCTION topes.tied_format(field bigint) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- A format that has been dropped must not stop inserts into a watched table.
    RETURN (SELECT fmt FROM topes.ties t JOIN topes.formats f ON f.name = t.fmt WHERE t.field = $1);
END $$;
COMMENT ON FUNCTION topes.tied_format IS 'The format that a field is tied to, or NULL';

CREATE OR REPLACE FUNCTION topes.fits_tie(fmt text, value text) RETURNS boolean
LANGUAGE sql STABLE
RETURN CASE WHEN fmt IS NULL THEN true ELSE topes.look_up(fmt, value) > 0 END;
COMMENT ON FUNCTION topes.fits_tie IS 'Whether a value is valid, if there is a format';

-- The witness is the person who submits. Rows of a table have none, and only name their authors.
-- The plans here and in suggesting are pinned to the indexes: one made while the tables were empty
-- would otherwise go on scanning them as they grow.
CREATE OR REPLACE FUNCTION topes.store(
    form_key bigint, form_name text, authors bigint[], submitted jsonb[], space text,
    witness bigint DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    is_private boolean := space <> 'public';
    -- Who writes to a table, unless they may speak for anyone.
    writer bigint := CASE WHEN witness IS NULL AND NOT topes.is_application(topes.caller())
        THEN topes.digest(0, topes.caller()) END;
BEGIN
    WITH known AS MATERIALIZED (
        SELECT name, field, CASE WHEN space <> 'hashed' THEN topes.tied_format(field) END AS fmt
        FROM (SELECT DISTINCT jsonb_object_keys(one) FROM unnest(submitted) AS one) AS names (name),
            topes.digest(form_key, name) AS field
        WHERE NOT topes.is_secret_field(name)
    ), numbered AS MATERIALIZED (
        SELECT nextval('topes.submissions_id_seq') AS id, *,
            (author <> writer) IS TRUE AS hearsay
        FROM unnest(authors, submitted) AS s (author, one)
    ), kept AS MATERIALIZED (
        SELECT id, author, hearsay, name, field, value
        FROM numbered, known, jsonb_extract_path_text(one, name) AS value
        WHERE length(value) <= topes.longest_entry()
          AND NOT topes.is_secret_value(value) AND NOT topes.is_pin(name, value)
          AND topes.fits_tie(fmt, value)
    ), new_fields AS (
        INSERT INTO topes.fields SELECT field, form_key, form_name, name FROM known
        WHERE (SELECT true FROM topes.fields f WHERE f.field = known.field LIMIT 1) IS NULL
    ), new_submissions AS (
        INSERT INTO topes.submissions
        SELECT id, form_key, author, is_private, jsonb_object_agg(name, value)
        FROM kept GROUP BY id, author
    ), new_trials AS (
        INSERT INTO topes.trials
        SELECT kept.field, other, id, author, agreed, nullif(witness, author)
        FROM kept,
            LATERAL (
                SELECT other FROM topes.links l
                WHERE l.field = kept.field AND audience IN (topes.everyone(), kept.author)
                  AND on_trial AND NOT dormant
                  AND (SELECT true FROM topes.cells c
                       WHERE (c.author, c.field) = (kept.author, other) LIMIT 1)
                OFFSET 0) AS link,
            topes.agrees(author, other, topes.term(value)) AS agreed
        WHERE value <> '' AND NOT hearsay AND agreed IS NOT NULL
    )
    INSERT INTO topes.cells
    SELECT field, author, id, topes.number_in(value), is_private, topes.term(value), hearsay,
        nullif(witness, author)
    FROM kept;
END $$;
COMMENT ON FUNCTION topes.store IS 'Keeps submissions, less their secret and invalid values';

CREATE OR REPLACE FUNCTION @extschema@.topes_learn(
    form text, fields jsonb, user_id text DEFAULT NULL, space text DEFAULT 'public')
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (topes.watch_named(topes.require_name('form', form))).relation IS NOT NULL THEN
        RAISE wrong_object_type USING
            MESSAGE = format('form %s is a watched table', topes.quoted(form)),
            HINT = 'Insert the row into the table.';
    END IF;
    IF space = 'public' AND topes.role_is_borrowed() THEN
        space := 'private';  -- Or one person with three roles would be a quorum.
    END IF;
    PERFORM topes.store(topes.digest(0, form), form, ARRAY[topes.author(user_id, space)],
        ARRAY[topes.read_fields(fields, space)], space, topes.witness(user_id));
END $$;
COMMENT ON FUNCTION @extschema@.topes_learn IS 'Learns one submission of a form';

CREATE OR REPLACE FUNCTION topes.erase(ids bigint[]) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    authors bigint[] := ARRAY(SELECT DISTINCT author FROM topes.submissions WHERE id = ANY (ids));
    touched bigint[];
BEGIN
    WITH gone AS (
        DELETE FROM topes.cells WHERE author = ANY (authors) AND submission IN (SELECT unnest(ids))
        RETURNING field
    ) SELECT array_agg(DISTINCT field) INTO touched FROM gone;
    DELETE FROM topes.trials WHERE author = ANY (authors) AND submission IN (SELECT unnest(ids));
    DELETE FROM topes.submissions WHERE id = ANY (ids);
    -- The name of a form that only this user filled in is theirs too.
    touched := ARRAY(
        SELECT key FROM unnest(touched) AS key
        WHERE NOT EXISTS (SELECT FROM topes.cells WHERE field = key AND NOT private)
          AND NOT EXISTS (SELECT FROM topes.cells WHERE field = key AND private));
    DELETE FROM topes.fields WHERE field = ANY (touched);
    DELETE FROM topes.links WHERE field = ANY (touched) OR other = ANY (touched);
    RETURN cardinality(ids);
END $$;
COMMENT ON FUNCTION topes.erase IS 'Deletes submissions and all that was drawn from them';

CREATE OR REPLACE FUNCTION @extschema@.topes_forget(user_id text DEFAULT NULL) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    authors bigint[] := ARRAY[topes.author(user_id, 'public'), topes.author(user_id, 'hashed')];
    -- To count these would tell how many rows of a closed table name the user.
    untold bigint := (
        SELECT count(*) FROM topes.submissions WHERE author = ANY (authors) AND form = ANY (ARRAY(
            SELECT form FROM topes.watches WHERE NOT topes.may_read_form(form, form_name))));
    erased bigint;
BEGIN
    erased := topes.erase(ARRAY(SELECT id FROM topes.submissions WHERE author = ANY (authors)));
    DELETE FROM topes.links WHERE audience = ANY (authors);
    RETURN erased - untold;
END $$;
COMMENT ON FUNCTION @extschema@.topes_forget IS
    'Erases all that a user contributed to forms, and returns the number of submissions';

CREATE OR REPLACE FUNCTION @extschema@.topes_tie(form text, field text, fmt text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    tbl regclass := (topes.watch_named(topes.require_name('form', form))).relation;
    key bigint := topes.digest(topes.form_key(form), topes.require_name('field', field));
BEGIN
    IF tbl IS NULL THEN
        PERFORM topes.require_application('tie a field to a format');
    ELSE
        PERFORM topes.require_owner(tbl);
    END IF;
    DELETE FROM topes.ties t WHERE t.field = key;
    INSERT INTO topes.ties SELECT key, fmt WHERE topes.english(fmt) IS NOT NULL;
END $$;
COMMENT ON FUNCTION @extschema@.topes_tie IS 'Ties a field to a format, or unties it with NULL';
