-- Questions that the planner answers, so that only the right code is left in a plan.

-- A compiled format asks this, and does not assume it, because a dump may be restored into another
-- encoding. It is immutable so that the planner folds the question away.
CREATE OR REPLACE FUNCTION topes.is_utf8() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN pg_catalog.getdatabaseencoding() OPERATOR(pg_catalog.=) 'UTF8';
END $$;
COMMENT ON FUNCTION topes.is_utf8 IS 'Whether a regex here takes its escapes as Unicode';

-- PostgreSQL plans a constraint anew for each statement, but keeps the plans of PL/pgSQL. So
-- inlining a check pays only where there are many rows, as in COPY ... FROM and
-- INSERT ... SELECT ... FROM. This is a guess, and a wrong one costs only time.
CREATE OR REPLACE FUNCTION topes.is_bulk() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN pg_catalog.texticlike(
        pg_catalog.current_query() COLLATE pg_catalog."C", '%from %') IS TRUE;
END $$;
COMMENT ON FUNCTION topes.is_bulk IS 'Whether the statement at work is likely to write many rows';

-- Every dump starts by making these settings, and so does each worker of pg_restore. It empties
-- search_path too, but a function with a SET clause would hide that.
CREATE OR REPLACE FUNCTION topes.has_dump_settings() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN current_setting('check_function_bodies') = 'off' AND current_setting('row_security') = 'off'
    AND current_setting('client_min_messages') = 'warning';
COMMENT ON FUNCTION topes.has_dump_settings IS 'Whether this connection is set up to load a dump';

CREATE OR REPLACE FUNCTION topes.is_planning_for_dump() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RETURN topes.has_dump_settings();
END $$;
COMMENT ON FUNCTION topes.is_planning_for_dump IS
    'The same as has_dump_settings, asked once for a plan and not for each row';

CREATE OR REPLACE FUNCTION topes.never(integer, integer) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE RETURN false;
COMMENT ON FUNCTION topes.never IS 'False, which the planner can see whatever the arguments';

DO $$ BEGIN
    CREATE OPERATOR topes.<?> (LEFTARG = integer, RIGHTARG = integer, FUNCTION = topes.never);
    CREATE OPERATOR topes.<? (LEFTARG = integer, RIGHTARG = integer, FUNCTION = int4lt,
        NEGATOR = OPERATOR(topes.<?>));
EXCEPTION WHEN duplicate_function THEN  -- An update.
END $$;

CREATE OR REPLACE FUNCTION topes.again(condition boolean) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE RETURN condition;
COMMENT ON FUNCTION topes.again IS 'The condition, which the planner simplifies a second time';

-- No length is below 0, so for a constant the planner works this out to be true. For anything else
-- it swaps the operator for its negator, which is declared to be one that never holds. The answer
-- must only choose between two ways to the same result.
CREATE OR REPLACE FUNCTION topes.is_constant(value text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN topes.again(NOT (octet_length(value) OPERATOR(topes.<?) 0));
COMMENT ON FUNCTION topes.is_constant IS 'Whether the planner knows the value';
