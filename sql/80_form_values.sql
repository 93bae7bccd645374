-- Reading a submission.

CREATE OR REPLACE FUNCTION topes.digest(scope bigint, name text) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ('x' || encode(substr(sha256(int8send(scope) || convert_to(name, 'UTF8')), 1, 8), 'hex'))
    ::bit(64)::bigint;
COMMENT ON FUNCTION topes.digest IS 'The key of a name, such as a field''s within its form';

CREATE OR REPLACE FUNCTION topes.term(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(left(btrim(value), 100) COLLATE "default");
COMMENT ON FUNCTION topes.term IS 'A value as it is indexed';

CREATE OR REPLACE FUNCTION topes.number_in(value text) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length(value) <= 30 AND value COLLATE "C" ~ '^-?(0|[1-9][0-9]*)([.][0-9]+)?$'
    THEN value::float8 END;
COMMENT ON FUNCTION topes.number_in IS 'The number that a value is, or NULL';

CREATE OR REPLACE FUNCTION topes.longest_entry() RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 10000;
COMMENT ON FUNCTION topes.longest_entry IS 'The most characters that a field''s value may have';

CREATE OR REPLACE FUNCTION topes.require_name(kind text, name text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF coalesce(length(name), 0) NOT BETWEEN 1 AND 1000 THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('a %s''s name must have 1 to 1000 characters', kind),
            HINT = 'Give a short name that is not empty.';
    END IF;
    RETURN name;
END $$;
COMMENT ON FUNCTION topes.require_name IS 'The name of a form, field or user, or an error';

CREATE OR REPLACE FUNCTION topes.read_fields(fields jsonb, space text) RETURNS jsonb
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most_fields CONSTANT integer := 500;
    most_bytes CONSTANT integer := 100000;
    size integer;
    fault record;
BEGIN
    IF jsonb_typeof(fields) IS DISTINCT FROM 'object' THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('the fields are %s, not a JSON object',
                coalesce('a JSON ' || jsonb_typeof(fields), 'NULL')),
            HINT = 'Give an object such as {"city": "Boston"}.';
    END IF;
    size := (SELECT count(*) FROM jsonb_object_keys(fields));
    IF size > most_fields OR octet_length(fields::text) > most_bytes THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('the submission has %s fields and %s bytes; the limits are %s and %s',
                size, octet_length(fields::text), most_fields, most_bytes),
            HINT = 'Leave out documents, and split a very long form into pages.';
    END IF;
    FOR fault IN
        SELECT topes.require_name('field', key) AS name, value #>> '{}' AS entry,
            jsonb_typeof(value) IN ('object', 'array') AS nested
        FROM jsonb_each(fields)
    LOOP
        IF fault.nested THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('field %s has a nested value', topes.quoted(fault.name)),
                HINT = 'Give each field a string, a number, a boolean or null.';
        ELSIF length(fault.entry) > topes.longest_entry() THEN
            RAISE program_limit_exceeded USING
                MESSAGE = format('field %s has %s characters; the limit is %s',
                    topes.quoted(fault.name), length(fault.entry), topes.longest_entry()),
                HINT = 'Leave out long documents.';
        ELSIF space = 'hashed' AND fault.entry COLLATE "C" !~ '^([0-9a-f]{64})?$' THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('field %s is not hashed', topes.quoted(fault.name)),
                HINT = 'In the hashed space, give HMAC-SHA-256 as 64 lowercase hex digits, or "".';
        END IF;
    END LOOP;
    RETURN (SELECT coalesce(jsonb_object_agg(key, coalesce(value, '')), '{}')
            FROM jsonb_each_text(fields - topes.secrets_in_context(fields)));
END $$;
COMMENT ON FUNCTION topes.read_fields IS
    'The fields with every value as text, less secrets that their context gives away, or an error';
