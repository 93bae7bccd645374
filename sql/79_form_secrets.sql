-- What is never kept of a form. The list is browser/secrets.json, which explains its parts. The
-- installer writes them in place of the marks below. browser/secrets.js does this job in a page.

CREATE OR REPLACE FUNCTION topes.is_secret_field(name text) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Between the words of "userSSN2", "SSNField" or "card_no".
    gap CONSTANT text := '(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])'
        '|(?<=[A-Za-z])(?=[0-9])|(?<=[0-9])(?=[A-Za-z])|[\x01-/:-@[-`{-~]+';
    words text COLLATE "C" := lower(regexp_replace(name COLLATE "C", gap, ' ', 'g'));
BEGIN
    words := btrim(regexp_replace(words, @secrets.innocent_names@, '-', 'g'));
    RETURN convert_to(replace(words, ' ', ''), 'UTF8') LIKE ANY (@secrets.fragments@::bytea[])
        OR words ~ ('(?<![a-z\u00c0-\u024f])' || @secrets.words@ || '(?![a-z\u00c0-\u024f])');
END $$;
COMMENT ON FUNCTION topes.is_secret_field IS 'Whether a field''s name says that it holds a secret';

CREATE OR REPLACE FUNCTION topes.passes_check(kind text, code text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    symbol text;
    total integer := 0;
    doubled boolean := length(code) % 2 = 0;
BEGIN
    CASE kind
    WHEN 'luhn' THEN  -- Each second digit from the right is doubled, and the digits are added.
        FOREACH symbol IN ARRAY string_to_array(code, NULL) LOOP
            total := total + CASE WHEN doubled THEN symbol::int * 2 % 10 + symbol::int / 5
                ELSE symbol::int END;
            doubled := NOT doubled;
        END LOOP;
        RETURN length(code) >= 13 AND total % 10 = 0;
    WHEN 'mod97' THEN  -- The first four go last, and "a" is written as 10, "b" as 11, and so on.
        FOREACH symbol IN ARRAY string_to_array(substr(code, 5) || left(code, 4), NULL) LOOP
            total := CASE WHEN ascii(symbol) < ascii('a') THEN total * 10 + symbol::int
                ELSE total * 100 + ascii(symbol) - ascii('a') + 10 END % 97;
        END LOOP;
        RETURN length(code) >= 15 AND total = 1;
    END CASE;
END $$;
COMMENT ON FUNCTION topes.passes_check IS
    'Whether digits and small letters have the length and check digits of a card or an IBAN';

-- Other numbers may stand on either side, as in "4000 4111 1111 1111 1111 12/29". So a match that
-- fails its check is tried without its last groups, and then the search goes on after its first.
CREATE OR REPLACE FUNCTION topes.has_shape(rest text, pattern text, kind text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    hit text;
    groups text[];
BEGIN
    LOOP
        hit := substring(rest COLLATE "C" FROM '(' || pattern || ')');
        IF hit IS NULL OR kind IS NULL THEN
            RETURN hit IS NOT NULL;
        END IF;
        groups := regexp_split_to_array(hit COLLATE "C", '[^a-z0-9]+');
        FOR size IN 1 .. cardinality(groups) LOOP
            IF topes.passes_check(kind, array_to_string(groups[:size], '')) THEN
                RETURN true;
            END IF;
        END LOOP;
        rest := substr(rest, strpos(rest COLLATE "C", hit) + length(groups[1]));
    END LOOP;
END $$;
COMMENT ON FUNCTION topes.has_shape IS 'Whether a text has a match that passes its check, if any';

CREATE OR REPLACE FUNCTION topes.has_secret_shape(value text) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    plain text COLLATE "C" := value;
BEGIN
    IF octet_length(plain) > length(plain) AND getdatabaseencoding() = 'UTF8' THEN
        plain := normalize(plain, NFKC);  -- Wide digits and no-break spaces become the usual ones.
    END IF;
    plain := lower(btrim(plain));
    IF plain !~ @secrets.any_shape@ THEN
        RETURN false;
    END IF;
    plain := regexp_replace(plain, @secrets.innocent_values@, '*', 'g');
    RETURN EXISTS (
        SELECT FROM jsonb_to_recordset(@secrets.shapes@) AS shape (pattern text, "check" text)
        WHERE topes.has_shape(plain, pattern, "check"));
END $$;
COMMENT ON FUNCTION topes.has_secret_shape IS 'Whether any shape of a secret is found in a value';

-- This is inlined, so a short value costs no call.
CREATE OR REPLACE FUNCTION topes.is_secret_value(value text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN length(value) >= @secrets.shortest@::integer AND topes.has_secret_shape(value);
COMMENT ON FUNCTION topes.is_secret_value IS 'Whether a value has a secret anywhere in it';

CREATE OR REPLACE FUNCTION topes.is_pin(name text, value text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN strpos(lower(name COLLATE "C"), @secrets.pincode@) > 0
    AND value COLLATE "C" !~ @secrets.postcode@;
COMMENT ON FUNCTION topes.is_pin IS 'Whether a "pincode" holds anything but an Indian postcode';

-- A secret may be split among fields such as "n1" to "n4", whose names differ only in a number.
CREATE OR REPLACE FUNCTION topes.secrets_in_context(fields jsonb) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN ARRAY(
        SELECT key FROM jsonb_each_text(fields) WHERE topes.is_pin(key, value)
        UNION ALL
        SELECT unnest(array_agg(key)) FROM jsonb_each_text(fields)
        WHERE length(value) <= 8 AND translate(key, '0123456789', '') <> key
        GROUP BY translate(key, '0123456789', '')
        HAVING count(*) > 1 AND topes.has_secret_shape(
            string_agg(value, ' ' ORDER BY length(key), key COLLATE "C")));
END $$;
COMMENT ON FUNCTION topes.secrets_in_context IS
    'The fields whose secret neither their name nor their value gives away alone';
