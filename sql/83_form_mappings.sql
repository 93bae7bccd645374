-- Mappings. That of a field to another is the probability that a user enters in it what they have
-- entered in the other. Each submission by someone who has used both is a trial of that.
--
-- A user's entries, in any space, are compared only with that user's, so no guess can test someone
-- else's value. A link that fewer than a quorum stand behind is kept apart for each of them, as its
-- audience. topes.strengths_for alone decides who may know of which links and trials.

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
        SELECT FROM topes.cells
        WHERE author = who AND field = other AND NOT hearsay AND term = entered COLLATE "C")
    THEN
        RETURN true;
    END IF;
    -- Near-spellings are sought among the neighbours in the index.
    RETURN (SELECT bool_or(topes.is_near(spelled, neighbour)) FROM (
        (SELECT topes.spelling(term) FROM topes.cells
         WHERE author = who AND field = other AND NOT hearsay AND term > entered COLLATE "C"
         ORDER BY term LIMIT 8)
        UNION ALL
        (SELECT topes.spelling(term) FROM topes.cells
         WHERE author = who AND field = other AND NOT hearsay AND term < entered COLLATE "C"
           AND term > '' ORDER BY term DESC LIMIT 8)) AS neighbours (neighbour));
END $$;
COMMENT ON FUNCTION topes.agrees IS 'Whether a user has entered a term in a field; NULL if nothing';

-- Only the latest trials count, so that a mapping can change when a form does.
CREATE OR REPLACE FUNCTION topes.trials_counted() RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 100;
COMMENT ON FUNCTION topes.trials_counted IS 'How many trials bear on a mapping';

CREATE OR REPLACE FUNCTION topes.everyone() RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 0;
COMMENT ON FUNCTION topes.everyone IS 'The audience of a link that a quorum stands behind';

-- Askers know of their own links and trials, and NULL asks for all users at once. Others' trials
-- count once a quorum has made them, and their agreements once a quorum has agreed.
-- The prior weighs as four trials, so 0.25 is Beta(1, 3), and it stands for the first agreement.
CREATE OR REPLACE FUNCTION topes.strengths_for(askers bigint[])
RETURNS TABLE (field bigint, other bigint, chained boolean, dormant boolean, probability float8,
               tried boolean)
LANGUAGE sql STABLE BEGIN ATOMIC
    SELECT l.field, l.other, l.chained, l.dormant,
        (4 * prior + agreements - least(agreements, 1)) / (4 + trials - least(agreements, 1)),
        tally.tried
    FROM topes.links l, LATERAL (
        SELECT count(DISTINCT witness) >= topes.quorum() AS tried,
            CASE WHEN count(DISTINCT witness) >= topes.quorum()
                THEN count(*) ELSE count(*) FILTER (WHERE own) END AS trials,
            CASE WHEN count(DISTINCT witness) FILTER (WHERE agreed) >= topes.quorum()
                THEN count(*) FILTER (WHERE agreed)
                ELSE count(*) FILTER (WHERE agreed AND own) END AS agreements
        FROM (
            SELECT coalesce(witness, author) AS witness, agreed, own
            FROM topes.trials t, LATERAL (SELECT askers IS NULL OR author = ANY (askers)) AS o (own)
            WHERE (t.field, t.other) = (l.field, l.other) AND (own OR audience = topes.everyone())
            ORDER BY submission DESC LIMIT topes.trials_counted()) AS latest) AS tally
    WHERE audience = topes.everyone() OR audience = ANY (askers)
       OR askers IS NULL AND audience IS NOT NULL;
END;
COMMENT ON FUNCTION topes.strengths_for IS 'The mappings as these authors may know them, by keys';

CREATE OR REPLACE VIEW topes.strengths AS SELECT * FROM topes.strengths_for('{}');
COMMENT ON VIEW topes.strengths IS 'The mappings as anyone may know them, by keys';

-- An application can pose as any user, so nothing is gained by hiding their mappings from it.
CREATE OR REPLACE FUNCTION topes.visible_mappings()
RETURNS TABLE (form text, field text, other_form text, other_field text, probability float8,
               origin text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    askers bigint[] := CASE WHEN NOT topes.is_application(topes.caller())
        THEN ARRAY[topes.author(NULL, 'private'), topes.author(NULL, 'hashed')] END;
BEGIN
    RETURN QUERY
    SELECT DISTINCT a.form_name, a.name, b.form_name, b.name,
        s.probability, CASE WHEN chained THEN 'chain' ELSE 'values' END
    FROM topes.strengths_for(askers) AS s
    JOIN topes.fields a ON a.field = s.field
    JOIN topes.fields b ON b.field = s.other
    WHERE topes.may_read_form(a.form, a.form_name) AND topes.may_read_form(b.form, b.form_name)
    ORDER BY 1, 2, 3, 4;
END $$;
COMMENT ON FUNCTION topes.visible_mappings IS 'The mappings as the caller may know them, by names';

CREATE OR REPLACE VIEW topes.mappings AS SELECT * FROM topes.visible_mappings();
COMMENT ON VIEW topes.mappings IS 'The mappings between the fields of forms';

CREATE OR REPLACE VIEW topes.field_sources AS
WITH tables AS MATERIALIZED (
    SELECT form, relation AS tbl, relowner, user_column,
        topes.only_applications_write(relation) AS believed
    FROM topes.watches JOIN pg_catalog.pg_class c ON c.oid = relation)
SELECT field, form, tbl, relowner AS owner, tbl IS NOT NULL AND user_column IS NULL AS userless,
    coalesce(believed, true) AS believed
FROM (SELECT DISTINCT field, form FROM topes.fields) AS fields LEFT JOIN tables USING (form);
COMMENT ON VIEW topes.field_sources IS
    'The form of each field, its table if any, and whether it is believed about its users';

CREATE OR REPLACE FUNCTION topes.link_shared_values() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH sources AS MATERIALIZED (
        TABLE topes.field_sources
    ), entries AS MATERIALIZED (
        SELECT field, term, author, min(coalesce(witness, author)) AS witness,
            bool_and(private) AS private, bool_and(hearsay) AS hearsay
        FROM topes.cells GROUP BY field, term, author
    ), held (audience, witness, spelled, field) AS (
        -- What each user has entered.
        SELECT author, witness, topes.spelling(term), field FROM entries JOIN sources USING (field)
        WHERE believed AND NOT hearsay
        UNION ALL
        -- What needs no witness, since any reader is offered it. One who entered it makes no quorum
        -- for themselves, so it takes one user more.
        SELECT topes.everyone(), NULL, topes.spelling(term), field
        FROM entries JOIN sources USING (field) WHERE NOT private
        GROUP BY field, term, userless HAVING userless OR count(*) > topes.quorum()
    ), holders AS (
        SELECT audience, min(witness) AS witness, array_agg(DISTINCT field) AS fields FROM held
        WHERE spelled <> '' GROUP BY audience, spelled HAVING count(*) > 1
    ), sets AS MATERIALIZED (
        -- Witnesses beyond a quorum add nothing.
        SELECT DISTINCT fields, audience, witness FROM (
            SELECT *, dense_rank() OVER (PARTITION BY fields ORDER BY witness) AS nth
            FROM holders) AS ranked
        WHERE nth <= topes.quorum()
    ), hubs AS (
        -- A value such as "yes" is in too many fields to pair them all. Chains reach the rest. Each
        -- table has hubs of its own, or a closed one would show by crowding others out.
        SELECT sets.*, field AS hub,
            dense_rank() OVER (PARTITION BY fields, tbl ORDER BY field) AS place
        FROM sets, unnest(fields) AS field JOIN sources USING (field)
    ), pairs AS (
        SELECT pair.*,
            CASE WHEN bool_or(witness IS NULL) OR count(DISTINCT witness) >= topes.quorum()
                THEN ARRAY[topes.everyone()] ELSE array_agg(DISTINCT audience) END AS audiences
        FROM hubs, unnest(fields) AS one,
            LATERAL (VALUES (one, hub), (hub, one)) AS pair (field, other)
        WHERE place <= 20 GROUP BY pair.field, pair.other
    )
    INSERT INTO topes.links (field, other, prior, chained, audience, on_trial)
    SELECT p.field, p.other, 0.25, false, unnest(audiences), a.believed AND b.believed
    FROM pairs p JOIN sources a ON a.field = p.field JOIN sources b ON b.field = p.other
    -- Any role can count the links, in the statistics. So its table of guesses is never paired with
    -- the table of another owner.
    WHERE a.form <> b.form AND (a.believed AND b.believed OR (a.owner <> b.owner) IS NOT TRUE)
    ON CONFLICT DO NOTHING
$$;
COMMENT ON FUNCTION topes.link_shared_values IS 'Starts mappings between fields that share a value';

CREATE OR REPLACE FUNCTION topes.try_on_history() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    -- A user's own link gives way to everyone's, or their submissions would be tried twice.
    DELETE FROM topes.links own USING topes.links l
    WHERE (l.field, l.other, l.audience) = (own.field, own.other, topes.everyone())
      AND own.audience <> l.audience;
    WITH untried AS MATERIALIZED (
        SELECT field, other, audience FROM topes.links WHERE on_trial
        EXCEPT SELECT field, other, topes.everyone() FROM topes.strengths WHERE tried
    ), entries AS MATERIALIZED (
        SELECT * FROM (
            SELECT *,
                row_number() OVER (PARTITION BY field, audience ORDER BY submission DESC) AS age
            FROM (
                SELECT topes.everyone() AS audience, * FROM topes.cells
                WHERE (field, topes.everyone()) IN (SELECT field, audience FROM untried)
                UNION ALL
                SELECT author, * FROM topes.cells
                WHERE (field, author) IN (SELECT field, audience FROM untried)) AS found
            WHERE term <> '' AND NOT hearsay) AS aged
        WHERE age <= 2 * topes.trials_counted()  -- Not every user has filled the other field.
    ), due AS MATERIALIZED (
        SELECT * FROM untried u JOIN entries e USING (field, audience)
        WHERE (SELECT true FROM topes.cells c
               WHERE (c.author, c.field) = (e.author, u.other) LIMIT 1)
          AND NOT EXISTS (
              SELECT FROM topes.trials t
              WHERE (t.field, t.other, t.submission) = (u.field, u.other, e.submission))
    )
    INSERT INTO topes.trials SELECT field, other, submission, author, agreed, witness
    FROM due, topes.agrees(author, other, term) AS agreed WHERE agreed IS NOT NULL
$$;
COMMENT ON FUNCTION topes.try_on_history IS
    'Tries the mappings that no quorum has tried on the submissions before them';

-- A chain never passes through a table, since those who see its ends may have no right to that.
CREATE OR REPLACE FUNCTION topes.link_chains() RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off AS $$
    WITH likely AS MATERIALIZED (
        SELECT s.*, form FROM topes.strengths s JOIN topes.fields USING (field)
        WHERE probability >= 0.5
    )
    INSERT INTO topes.links (field, other, prior, chained, audience, on_trial)
    SELECT a.field, b.other, max(a.probability * b.probability), true, topes.everyone(), true
    FROM likely a JOIN likely b ON b.field = a.other JOIN topes.fields f ON f.field = b.other
    WHERE f.form <> a.form AND b.form NOT IN (SELECT form FROM topes.watches)
    GROUP BY a.field, b.other
    ON CONFLICT (field, other, audience) DO UPDATE SET prior = excluded.prior, chained = true
    WHERE links.prior < excluded.prior AND NOT EXISTS (
        SELECT FROM topes.strengths s
        WHERE (s.field, s.other) = (links.field, links.other) AND tried)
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
    -- A mapping that rests starts afresh, and so does one whose table has been opened to writers.
    WITH believed AS (SELECT field FROM topes.field_sources WHERE believed)
    DELETE FROM topes.trials t WHERE NOT EXISTS (
        SELECT FROM topes.links l
        WHERE (l.field, l.other) = (t.field, t.other) AND audience IN (topes.everyone(), author)
          AND on_trial AND NOT dormant
          AND l.field IN (TABLE believed) AND l.other IN (TABLE believed));
    -- What no quorum has tried is found again, unless its values have been forgotten.
    DELETE FROM topes.links WHERE audience IS DISTINCT FROM topes.everyone() OR (field, other) IN (
        SELECT field, other FROM topes.strengths WHERE NOT tried);
    PERFORM topes.link_shared_values();
    PERFORM topes.try_on_history();
    PERFORM topes.link_chains();
    PERFORM topes.try_on_history();  -- Again, for the chains.
    DELETE FROM topes.trials WHERE ctid IN (
        SELECT aged.ctid FROM (
            SELECT t.ctid, audience, row_number() OVER (
                PARTITION BY t.field, t.other, audience ORDER BY submission DESC) AS age
            FROM topes.trials t LEFT JOIN topes.links l
                ON (l.field, l.other) = (t.field, t.other)
                AND audience IN (topes.everyone(), author)) AS aged
        WHERE age > topes.trials_counted() OR audience IS NULL);
    UPDATE topes.links l SET dormant = true WHERE EXISTS (
        SELECT FROM topes.strengths_for(ARRAY[l.audience]) AS s
        WHERE (s.field, s.other) = (l.field, l.other) AND probability < hopeless);
    RETURN (SELECT count(*) FROM topes.mappings);
END $$;
COMMENT ON FUNCTION @extschema@.topes_map IS
    'Finds new mappings between the fields of forms, and returns how many the caller can see';
