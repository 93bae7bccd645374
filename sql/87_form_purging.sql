-- Erasing secrets that were stored before the list had them. An update never does this by itself:
-- the list can be wrong about a field, so the administrator decides.

CREATE OR REPLACE FUNCTION topes.erase_secrets() RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    secret_fields bigint[] := ARRAY(
        SELECT field FROM topes.fields WHERE topes.is_secret_field(name));
    erased bigint;
    emptied bigint[];
BEGIN
    WITH secrets AS MATERIALIZED (
        SELECT id, author, key, field
        FROM topes.submissions, topes.secrets_in_context(fields) AS in_context,
            jsonb_each_text(fields), topes.digest(form, key) AS field
        WHERE field = ANY (secret_fields) OR key = ANY (in_context) OR topes.is_secret_value(value)
    ), submissions AS (
        UPDATE topes.submissions s SET fields = fields - keys
        FROM (SELECT id, array_agg(key) AS keys FROM secrets GROUP BY id) AS doomed
        WHERE s.id = doomed.id
    ), cells AS (
        DELETE FROM topes.cells WHERE (submission, field) IN (SELECT id, field FROM secrets)
    ), trials AS (
        DELETE FROM topes.trials WHERE (submission, field) IN (SELECT id, field FROM secrets)
    )
    SELECT count(*), array_agg(DISTINCT field) INTO erased, emptied FROM secrets;
    DELETE FROM topes.submissions WHERE fields = '{}';
    emptied := ARRAY(SELECT unnest(emptied) EXCEPT SELECT field FROM topes.cells);
    DELETE FROM topes.fields WHERE field = ANY (emptied);
    DELETE FROM topes.links WHERE field = ANY (emptied) OR other = ANY (emptied);
    RETURN erased;
END $$;
COMMENT ON FUNCTION topes.erase_secrets IS
    'Erases the stored values that the list of secrets covers, and returns their number';
