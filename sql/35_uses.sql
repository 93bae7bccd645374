-- Finding what uses a format. All of it is read from PostgreSQL's own catalogs, so nothing can go
-- stale when a column is renamed or a table is dropped.
--
-- The search is for helpful errors, and cannot be complete: a function may reach check_pattern
-- through a cast, an operator or dynamic SQL. A restore does not rely on it: see 28_restoring.sql.

CREATE OR REPLACE FUNCTION topes.checkers() RETURNS name[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '{check_pattern, topes_explain, topes_reformat, admit_row}'::name[];
COMMENT ON FUNCTION topes.checkers IS 'The functions whose first argument names a format';

CREATE OR REPLACE FUNCTION topes.named_in(definition text) RETURNS SETOF text
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $f$
    SELECT DISTINCT replace(found[1], $$''$$, $$'$$)
    FROM regexp_matches(definition COLLATE "C", format(
        $$\m(?:%s)"?\s*\(\s*(?:(?:fmt\s*=>\s*)?'((?:[^']|'')*)'(?:::text)?\s*,)?$$,
        array_to_string(topes.checkers(), '|')), 'gi') AS found
$f$;
COMMENT ON FUNCTION topes.named_in IS
    'The formats that some SQL checks by, and NULL for a name that it computes';

CREATE OR REPLACE FUNCTION topes.definition(classid regclass, objid oid) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
    SELECT CASE classid
        WHEN 'pg_constraint'::regclass THEN pg_get_constraintdef(objid)
        WHEN 'pg_trigger'::regclass THEN pg_get_triggerdef(objid)
        WHEN 'pg_rewrite'::regclass THEN pg_get_ruledef(objid)
        WHEN 'pg_attrdef'::regclass THEN
            (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE oid = objid)
        WHEN 'pg_policy'::regclass THEN
            (SELECT concat_ws(' ',
                pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
             FROM pg_policy WHERE oid = objid)
    END
$$;
COMMENT ON FUNCTION topes.definition IS 'The SQL of an object that can hold an expression';

CREATE OR REPLACE FUNCTION topes.arguments(tgargs bytea) RETURNS text[]
LANGUAGE sql STABLE STRICT
RETURN ARRAY(SELECT convert_from(decode(found[1], 'hex'), getdatabaseencoding())
             FROM regexp_matches(encode(tgargs, 'hex'), '((?:[^0].|0[^0])*)00', 'g') AS found);
COMMENT ON FUNCTION topes.arguments IS 'The arguments of a trigger';

-- A trigger's WHEN condition follows its column through renames, as an argument would not.
CREATE OR REPLACE FUNCTION topes.trigger_column(tbl oid, guard name) RETURNS name
LANGUAGE sql STABLE STRICT
RETURN (SELECT attname FROM pg_trigger JOIN pg_attribute ON attrelid = tgrelid
        AND attnum = substring(tgqual::text FROM ':varattno ([0-9]+)')::smallint
        WHERE tgrelid = tbl AND tgname = guard);
COMMENT ON FUNCTION topes.trigger_column IS 'The column that a trigger from topes_enforce checks';

CREATE OR REPLACE VIEW topes.direct_uses (classid, objid, fmt, routine) AS
SELECT classid, objid, fmt, proname
FROM pg_proc p
JOIN pg_depend ON refclassid = 'pg_proc'::regclass AND refobjid = p.oid
CROSS JOIN topes.named_in(topes.definition(classid, objid)) AS fmt
WHERE proname = ANY (topes.checkers())
UNION
SELECT t.tableoid, t.oid,
    (topes.arguments(tgargs))[CASE proname WHEN 'topes_check' THEN 2 ELSE 1 END], proname
FROM pg_proc p
JOIN pg_depend ON refclassid = 'pg_proc'::regclass AND refobjid = p.oid
JOIN pg_trigger t ON classid = t.tableoid AND objid = t.oid
WHERE proname IN ('topes_check', 'admit_change');
COMMENT ON VIEW topes.direct_uses IS 'The objects that call for a format themselves';

-- PostgreSQL does not record what a function's body calls, so bodies are searched by name. That
-- may find too much, which costs an edit only a scan.
CREATE OR REPLACE FUNCTION topes.uses() RETURNS TABLE (classid oid, objid oid, fmt text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
    WITH RECURSIVE bodies AS MATERIALIZED (
        SELECT oid, proname, coalesce(pg_get_function_sqlbody(oid), prosrc) AS body
        FROM pg_proc p
        WHERE pronamespace NOT IN ('pg_catalog'::regnamespace, 'topes'::regnamespace)
          AND NOT topes.is_member(tableoid, oid)
    ), wrappers AS (
        SELECT oid, proname, fmt FROM bodies, topes.named_in(body) AS fmt
        UNION
        SELECT caller.oid, caller.proname, fmt FROM wrappers JOIN bodies AS caller
        ON strpos(lower(caller.body), lower(wrappers.proname)) > 0
    )
    SELECT classid, objid, fmt FROM topes.direct_uses
    UNION
    SELECT classid, objid, fmt
    FROM wrappers JOIN pg_depend ON refclassid = 'pg_proc'::regclass AND refobjid = wrappers.oid
    WHERE topes.definition(classid, objid) IS NOT NULL
$$;
COMMENT ON FUNCTION topes.uses IS
    'The objects that use each format, through functions too; the format is NULL if it is computed';

-- Each step out from the domain wraps the condition, which is always about a column named "value".
CREATE OR REPLACE FUNCTION topes.domain_columns(domain_type oid, condition text)
RETURNS TABLE (tbl regclass, col name, condition text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE holders (type, condition) AS (
        SELECT domain_type, condition COLLATE "C"
        UNION ALL
        SELECT outer_type,
            format('EXISTS (SELECT FROM (SELECT %s AS value) s WHERE %s)', step, condition)
        FROM holders, LATERAL (
            SELECT oid, 'value' FROM pg_type WHERE typbasetype = type
            UNION ALL
            SELECT typarray, 'unnest(value)' FROM pg_type WHERE oid = type AND typarray <> 0
            UNION ALL
            SELECT reltype, format('(value).%I', attname)
            FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
            WHERE atttypid = type AND reltype <> 0
        ) AS steps (outer_type, step)
    )
    SELECT attrelid, attname,
        format('EXISTS (SELECT FROM (SELECT %I AS value) s WHERE %s)', attname, condition)
    FROM holders JOIN pg_attribute ON atttypid = type
$$;
COMMENT ON FUNCTION topes.domain_columns IS
    'The columns that hold a domain, however deep, with a condition on its values made one on rows';

CREATE OR REPLACE VIEW topes.enforced
    (tbl, col, fmt, method, name, threshold, warn, validated, managed, inherited) AS
SELECT conrelid::regclass, attname, fmt, 'check', conname,
    options[1]::float8, options[2]::boolean, convalidated, routine = 'admit_row', NOT conislocal
FROM topes.direct_uses
JOIN pg_constraint c ON classid = c.tableoid AND objid = c.oid AND conrelid <> 0
-- Column -6 is tableoid, which a constraint from topes_enforce reads as well.
LEFT JOIN pg_attribute ON attrelid = conrelid AND ARRAY[attnum] = array_remove(conkey, '-6')
LEFT JOIN regexp_match(pg_get_constraintdef(c.oid),
    $$'([^']*)'::double precision, (true|false)\)+(?: NOT VALID)?$$ || '$') AS options
    ON routine = 'admit_row'
UNION ALL
SELECT tgrelid::regclass,
    CASE WHEN managed THEN topes.trigger_column(tgrelid, tgname) ELSE arguments[1]::name END,
    fmt, 'trigger', tgname,
    CASE WHEN managed THEN arguments[2]::float8 END,
    CASE WHEN managed THEN arguments[3]::boolean END,
    false, managed, tgparentid <> 0
FROM topes.direct_uses
JOIN pg_trigger t ON classid = t.tableoid AND objid = t.oid
CROSS JOIN topes.arguments(tgargs) AS arguments
CROSS JOIN LATERAL (SELECT routine = 'admit_change') AS made (managed)
WHERE routine IN ('topes_check', 'admit_change')
UNION ALL
SELECT attrelid::regclass, attname, fmt, 'domain', conname,
    NULL, NULL, convalidated, false, relispartition
FROM topes.direct_uses
JOIN pg_constraint c ON classid = c.tableoid AND objid = c.oid AND contypid <> 0
JOIN pg_depend d ON refclassid = 'pg_type'::regclass AND refobjid = contypid
JOIN pg_class r ON d.classid = r.tableoid AND d.objid = r.oid AND relkind IN ('r', 'p', 'f')
JOIN pg_attribute ON attrelid = r.oid AND attnum = d.objsubid;
COMMENT ON VIEW topes.enforced IS 'Which format is enforced on which column, and how';
