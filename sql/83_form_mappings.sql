-- Mappings. That of a field to another is the probability that a user enters in it what they have
-- entered in the other. Each submission by someone who has used both is a trial of that.

CREATE OR REPLACE FUNCTION topes.spelling(term text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN translate(term, ' .,-''()/', '');
COMMENT ON FUNCTION topes.spelling IS 'A term without its spaces and punctuation';

-- In a number, one character makes another value and not a slip.
CREATE OR REPLACE FUNCTION topes.is_slip(a text, b text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    WHILE a <> '' AND left(a, 1) = left(b, 1) LOOP
        a := substr(a, 2);
        b := substr(b, 2);
    END LOOP;
    RETURN (left(a, 1) || left(b, 1)) COLLATE "C" !~ '[0-9]' AND (
        substr(a, 2) IN (substr(b, 2), b)
        OR a = substr(b, 2)
        OR reverse(left(a, 2)) || substr(a, 3) = b);
END $$;
COMMENT ON FUNCTION topes.is_slip IS 'Whether one letter is changed, added, left out or swapped';

-- One slip makes a short word another word, and leaves one end of a longer word as it was.
CREATE OR REPLACE FUNCTION topes.is_near(a text, b text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN a = b OR length(a) >= 5 AND abs(length(a) - length(b)) <= 1
    AND (left(a, 2) = left(b, 2) OR right(a, 2) = right(b, 2)) AND topes.is_slip(a, b);
COMMENT ON FUNCTION topes.is_near IS 'Whether two spellings differ by one slip at most';

CREATE OR REPLACE FUNCTION topes.agrees(who bigint, other bigint, entered text) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    spelled text COLLATE "C" := topes.spelling(entered);
BEGIN
    IF EXISTS (
        SELECT FROM topes.cells WHERE author = who AND field = other AND term = entered COLLATE "C")
    THEN
        RETURN true;
    END IF;
    -- Near-spellings are sought among the neighbours in the index.
    RETURN (SELECT bool_or(topes.is_near(spelled, neighbour)) FROM (
        (SELECT topes.spelling(term) FROM topes.cells
         WHERE author = who AND field = other AND term > entered COLLATE "C" ORDER BY term LIMIT 8)
        UNION ALL
        (SELECT topes.spelling(term) FROM topes.cells
         WHERE author = who AND field = other AND term < entered COLLATE "C" AND term > ''
         ORDER BY term DESC LIMIT 8)) AS neighbours (neighbour));
END $$;
COMMENT ON FUNCTION topes.agrees IS 'Whether a user has entered a term in a field; NULL if nothing';

-- Only the latest trials count, so that a mapping can change when a form does.
CREATE OR REPLACE FUNCTION topes.trials_counted() RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 100;
COMMENT ON FUNCTION topes.trials_counted IS 'How many trials bear on a mapping';

-- The prior weighs as four trials, so 0.25 is Beta(1, 3).
CREATE OR REPLACE VIEW topes.strengths AS
SELECT field, other, chained, dormant, (
    SELECT (4 * prior + count(*) FILTER (WHERE agreed)) / (4 + count(*))
    FROM (SELECT agreed FROM topes.trials t WHERE (t.field, t.other) = (l.field, l.other)
          ORDER BY submission DESC LIMIT topes.trials_counted()) AS latest) AS probability
FROM topes.links l;
COMMENT ON VIEW topes.strengths IS 'The probability of each mapping, by keys';

CREATE OR REPLACE VIEW topes.mappings WITH (security_barrier) AS
SELECT DISTINCT a.form_name AS form, a.name AS field,
    b.form_name AS other_form, b.name AS other_field,
    probability, CASE WHEN chained THEN 'chain' ELSE 'values' END AS origin
FROM topes.strengths s
JOIN topes.fields a ON a.field = s.field
JOIN topes.fields b ON b.field = s.other
WHERE topes.may_read_form(a.form, a.form_name) AND topes.may_read_form(b.form, b.form_name);
GRANT SELECT ON topes.mappings TO PUBLIC;
COMMENT ON VIEW topes.mappings IS 'The mappings between the fields of forms';

CREATE OR REPLACE VIEW topes.untried_links AS
SELECT field, other FROM topes.links l
WHERE NOT EXISTS (SELECT FROM topes.trials t WHERE (t.field, t.other) = (l.field, l.other));
COMMENT ON VIEW topes.untried_links IS 'The mappings that no trial bears on';

CREATE OR REPLACE FUNCTION topes.link_shared_values() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH holders AS (
        SELECT array_agg(DISTINCT field) AS fields
        FROM (SELECT DISTINCT field, term FROM topes.cells) AS terms
        WHERE topes.spelling(term) <> '' GROUP BY topes.spelling(term) HAVING count(*) > 1
    ), pairs AS (
        -- A value such as "yes" is in too many fields to pair them all. Chains reach the rest.
        SELECT DISTINCT pair.* FROM (SELECT DISTINCT fields FROM holders) AS sets,
            unnest(fields) AS one, unnest(fields[:20]) AS hub,
            LATERAL (VALUES (one, hub), (hub, one)) AS pair (field, other)
    )
    INSERT INTO topes.links SELECT DISTINCT p.field, p.other, 0.25, false
    FROM pairs p JOIN topes.fields a ON a.field = p.field JOIN topes.fields b ON b.field = p.other
    WHERE a.form <> b.form ON CONFLICT DO NOTHING
$$;
COMMENT ON FUNCTION topes.link_shared_values IS 'Starts mappings between fields that share a value';

-- The first agreement is the shared value that the prior already stands for.
CREATE OR REPLACE FUNCTION topes.try_on_history() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH untried AS MATERIALIZED (
        TABLE topes.untried_links
    ), entries AS MATERIALIZED (
        SELECT * FROM (
            SELECT field, author, submission, term,
                row_number() OVER (PARTITION BY field ORDER BY submission DESC) AS age
            FROM topes.cells WHERE term <> '' AND field IN (SELECT field FROM untried)) AS aged
        WHERE age <= 2 * topes.trials_counted()  -- Not every user has filled the other field.
    )
    INSERT INTO topes.trials SELECT field, other, submission, author, agreed FROM (
        SELECT *, row_number() OVER (PARTITION BY field, other, agreed ORDER BY submission) AS nth
        FROM untried JOIN entries e USING (field), topes.agrees(author, other, term) AS agreed
        WHERE (SELECT true FROM topes.cells c WHERE (c.author, c.field) = (e.author, other) LIMIT 1)
    ) AS tried
    WHERE NOT agreed OR agreed AND nth > 1
$$;
COMMENT ON FUNCTION topes.try_on_history IS 'Tries new mappings on the submissions before them';

CREATE OR REPLACE FUNCTION topes.link_chains() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off AS $$
    WITH likely AS MATERIALIZED (
        SELECT s.*, form FROM topes.strengths s JOIN topes.fields USING (field)
        WHERE probability >= 0.5
    )
    INSERT INTO topes.links SELECT a.field, b.other, max(a.probability * b.probability), true
    FROM likely a JOIN likely b ON b.field = a.other JOIN topes.fields f ON f.field = b.other
    WHERE f.form <> a.form GROUP BY a.field, b.other
    ON CONFLICT (field, other) DO UPDATE SET prior = excluded.prior, chained = true
    WHERE links.prior < excluded.prior AND EXISTS (
        SELECT FROM topes.untried_links u WHERE (u.field, u.other) = (links.field, links.other))
$$;
COMMENT ON FUNCTION topes.link_chains IS 'Seeds a mapping across each two likely ones in a row';

CREATE OR REPLACE FUNCTION @extschema@.topes_map() RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    -- Some fifty trials in a row have failed. One "n/a" can start such a mapping between any two
    -- fields, and trying them all would slow every submission.
    hopeless CONSTANT float8 := 0.02;
BEGIN
    PERFORM topes.require_application('look for mappings');
    LOCK topes.links IN SHARE UPDATE EXCLUSIVE MODE;  -- Runs take turns. Learning does not wait.
    PERFORM topes.discard_dropped_watches();
    -- What no trial bears on is found again, unless its value has been forgotten.
    DELETE FROM topes.trials
    WHERE (field, other) IN (SELECT field, other FROM topes.links WHERE dormant);
    DELETE FROM topes.untried_links;
    PERFORM topes.link_shared_values();
    PERFORM topes.try_on_history();
    PERFORM topes.link_chains();
    DELETE FROM topes.trials WHERE ctid IN (
        SELECT aged.ctid FROM (
            SELECT ctid, field, other,
                row_number() OVER (PARTITION BY field, other ORDER BY submission DESC) AS age
            FROM topes.trials) AS aged
        LEFT JOIN topes.links USING (field, other)
        WHERE age > topes.trials_counted() OR prior IS NULL);
    UPDATE topes.links SET dormant = true
    WHERE (field, other) IN (SELECT field, other FROM topes.strengths WHERE probability < hopeless);
    RETURN (SELECT count(*) FROM topes.links);
END $$;
COMMENT ON FUNCTION @extschema@.topes_map IS
    'Finds new mappings between the fields of forms, and returns how many there are in all';

REVOKE ALL ON FUNCTION topes.link_shared_values, topes.try_on_history, topes.link_chains
    FROM PUBLIC;
