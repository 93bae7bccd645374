-- Scoring values, and refusing them.

-- A reason quotes the value, so the two are withheld together. A check that was written by hand
-- does not say which table it is on: it may be any that the transaction is writing to.
CREATE OR REPLACE FUNCTION topes.complaint(
    fmt text, value text, relation regclass, column_name text, OUT subject text, OUT reason text)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    place text := ' in column ' || topes.quoted(column_name) || ' of ' || relation::text;
BEGIN
    IF topes.may_see(relation, column_name::name COLLATE "C") OR relation IS NULL AND NOT EXISTS (
        SELECT FROM topes.tables_being_written() AS tbl WHERE NOT topes.may_see(tbl, NULL))
    THEN
        subject := concat('value ', topes.quoted(value), place);
        reason := topes.ask('checking.explain', fmt, value);
    ELSE
        subject := concat('a value', place);
        reason := 'The value and the reason are shown only to a role that may read the value.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.complaint IS 'What a message may say of a value, and of what is wrong';

CREATE OR REPLACE FUNCTION topes.refuse(fmt text, value text,
    relation regclass DEFAULT NULL, column_name text DEFAULT NULL, guard text DEFAULT NULL)
RETURNS float8 LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    example text := topes.call('checking.example', ARRAY[topes.english(fmt)]);
    complaint record := topes.complaint(fmt, value, relation, column_name);
    message text := format('%s does not match format %s', complaint.subject, topes.quoted(fmt));
    detail text := complaint.reason;
    hint text := concat('A valid value looks like ' || example || '. ',
        format('To read the format: SELECT topes_describe(%L);', fmt));
    names text[];
BEGIN
    IF relation IS NULL THEN
        RAISE check_violation USING MESSAGE = message, DETAIL = detail, HINT = hint;
    END IF;
    names := (pg_identify_object_as_address('pg_class'::regclass, relation, 0)).object_names;
    RAISE check_violation USING MESSAGE = message, DETAIL = detail, HINT = hint,
        SCHEMA = names[1], TABLE = names[2], COLUMN = column_name, CONSTRAINT = guard;
END $$;
COMMENT ON FUNCTION topes.refuse IS 'Raises the error for a value that does not match a format';

CREATE OR REPLACE FUNCTION topes.is_below(score float8, threshold float8) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF threshold > 1 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('the threshold %s is above every score', threshold),
            HINT = 'Give a threshold from 0 to 1, or -1 for none.';
    END IF;
    RETURN score < threshold;
END $$;
COMMENT ON FUNCTION topes.is_below IS
    'Whether a score falls short of a threshold that it could meet';

CREATE OR REPLACE FUNCTION topes.require(fmt text, value text, threshold float8) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    score float8 := topes.look_up(fmt, value);
BEGIN
    RETURN CASE WHEN topes.is_below(score, threshold) THEN topes.refuse(fmt, value) ELSE score END;
END $$;
COMMENT ON FUNCTION topes.require IS 'The score, or an error if it is below the threshold';

-- The planner inlines this only while it has no SET, is not STRICT and has no sub-select. For a
-- name that is not constant, topes.buckets would bring in every format. In a restore, a score below
-- 1 must go through topes.look_up, which knows the format's earlier versions.
CREATE OR REPLACE FUNCTION @extschema@.check_pattern(
    fmt text, value text, threshold float8 DEFAULT -1)
RETURNS float8 LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN (threshold OPERATOR(pg_catalog.>) 0) IS NOT TRUE
         AND NOT topes.is_planning_for_dump() THEN CASE
            WHEN topes.is_constant(fmt) THEN topes.buckets(topes.key(fmt), fmt, value)
            ELSE topes.look_up(fmt, value) END
        WHEN topes.is_constant(fmt) AND threshold OPERATOR(pg_catalog.<=) 1
         AND topes.buckets(topes.key(fmt), fmt, value) OPERATOR(pg_catalog.=) 1 THEN 1
        ELSE topes.require(fmt, value, threshold)
    END
$$;
COMMENT ON FUNCTION @extschema@.check_pattern IS
    'Scores a value from 0 (invalid) to 1 (valid), and raises if that is below the threshold';

CREATE OR REPLACE FUNCTION @extschema@.topes_explain(fmt text, value text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN @extschema@.check_pattern(fmt, value, -1) < 1
    THEN topes.ask('checking.explain', fmt, value) END;
COMMENT ON FUNCTION @extschema@.topes_explain IS
    'Why a value scores below 1, or NULL if it does not';

CREATE OR REPLACE FUNCTION @extschema@.topes_check() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    column_name text := TG_ARGV[0];
    fmt text := TG_ARGV[1];
    value text;
    score float8;
BEGIN
    IF TG_NARGS NOT IN (2, 3) OR TG_LEVEL <> 'ROW' OR TG_OP NOT IN ('INSERT', 'UPDATE') THEN
        RAISE trigger_protocol_violated USING
            MESSAGE = format('trigger %s cannot call topes_check as it does',
                topes.quoted(TG_NAME)),
            HINT = 'Use BEFORE INSERT OR UPDATE ... FOR EACH ROW '
                   'EXECUTE FUNCTION topes_check(''column'', ''format'').';
    END IF;
    value := topes.cell(TG_RELID, column_name::name, NEW);
    score := topes.look_up(fmt, value);
    IF score = 0 OR (TG_NARGS = 3 AND topes.is_below(score, TG_ARGV[2]::float8)) THEN
        PERFORM topes.refuse(fmt, value, TG_RELID, column_name, TG_NAME);
    END IF;
    RETURN NEW;
END $$;
COMMENT ON FUNCTION @extschema@.topes_check IS
    'Trigger that refuses invalid values; its arguments are column, format and optional threshold';
