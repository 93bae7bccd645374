-- Locking tables without making an application the victim of a deadlock.
--
-- PostgreSQL ends a deadlock by failing whichever of its members has first waited deadlock_timeout,
-- which may well be the application. So locks are sought in short turns. A turn that runs out lets
-- go of all that it has taken, before anyone who has begun to wait behind it can be failed.

CREATE OR REPLACE FUNCTION topes.would_deadlock(tables regclass[], mode text) RETURNS boolean
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE awaited (pid) AS (
        SELECT pid FROM pg_locks l
        WHERE relation = ANY (tables) AND granted AND pid <> pg_backend_pid()
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND ($2 = 'ACCESS EXCLUSIVE' OR l.mode NOT IN ('AccessShareLock', 'RowShareLock'))
        UNION SELECT unnest(pg_blocking_pids(pid)) FROM awaited)
    SELECT pg_backend_pid() IN (SELECT pid FROM awaited)
$$;
COMMENT ON FUNCTION topes.would_deadlock IS
    'Whether a transaction that stands in the way of these locks is itself waiting for this one';

CREATE OR REPLACE FUNCTION topes.lock_by(tbl regclass, mode text, deadline timestamptz)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = 0 AS $$
BEGIN
    PERFORM set_config('lock_timeout',
        greatest(1, ceil(1000 * extract(epoch FROM deadline - clock_timestamp())))::text, true);
    EXECUTE format('LOCK ONLY %s IN %s MODE', tbl, mode);
END $$;
COMMENT ON FUNCTION topes.lock_by IS 'Locks a table, or raises when the deadline comes';

CREATE OR REPLACE FUNCTION topes.try_to_lock(
    tables regclass[], mode text, give_up_at timestamptz, is_retry boolean, OUT busy regclass)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    turn interval := current_setting('deadlock_timeout')::interval / 2;
    turn_ends_at timestamptz;
BEGIN
    -- On a retry, the first table is the one that was in the way. PostgreSQL cancels an autovacuum
    -- only for a longer wait than a turn, so there is one for a lock that holds up no writer.
    IF is_retry THEN
        busy := tables[1];
        PERFORM topes.lock_by(
            busy, 'SHARE UPDATE EXCLUSIVE', least(give_up_at, clock_timestamp() + 4 * turn));
        IF topes.would_deadlock(tables, mode) THEN
            RAISE lock_not_available;
        END IF;
    END IF;
    turn_ends_at := least(give_up_at, clock_timestamp() + turn);
    FOREACH busy IN ARRAY tables LOOP
        PERFORM topes.lock_by(busy, mode, turn_ends_at);
    END LOOP;
    busy := NULL;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    PERFORM pg_sleep_for(turn / 10);  -- For those that were held up to get on.
END $$;
COMMENT ON FUNCTION topes.try_to_lock IS 'Locks all of the tables, or none and names a busy one';

-- Transactions that write the same tables in opposite orders can keep one of them busy whenever
-- another is free. Each turn that is lost so holds them up, and so there are only a few.
CREATE OR REPLACE FUNCTION topes.lock(tables regclass[], mode text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    give_up_at timestamptz :=
        clock_timestamp() + nullif(current_setting('lock_timeout'), '0')::interval;
    crossings_left integer := 8;
    busy regclass;
BEGIN
    WHILE crossings_left > 0 LOOP
        -- What this transaction locked earlier, it cannot let go of. Then it is the one to fail.
        IF topes.would_deadlock(tables, mode) THEN
            RAISE deadlock_detected USING
                MESSAGE = format('to wait for %s would deadlock', array_to_string(tables, ', ')),
                DETAIL = 'Another transaction is using it, and is waiting for this one.',
                HINT = 'Try again, with this change in a transaction of its own.';
        END IF;
        busy := topes.try_to_lock(tables, mode, give_up_at, is_retry => busy IS NOT NULL);
        IF busy IS NULL THEN
            RETURN true;
        ELSIF clock_timestamp() >= give_up_at THEN
            RAISE lock_not_available USING
                MESSAGE = format('%s stayed busy for longer than lock_timeout', busy),
                HINT = 'Try again when its transactions have ended.';
        ELSIF busy <> tables[1] THEN
            tables := busy || array_remove(tables, busy);
            crossings_left := crossings_left - 1;
        END IF;
    END LOOP;
    RETURN false;
END $$;
COMMENT ON FUNCTION topes.lock IS
    'Locks tables, giving way to those who use them; false if they are never all free at once';

-- What the role does not own is left to the command that follows, which will refuse it.
CREATE OR REPLACE FUNCTION topes.lock_family(tbl regclass, mode text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT topes.lock(ARRAY(
        SELECT oid::regclass FROM topes.family(tbl)
        WHERE relkind IN ('r', 'p') AND pg_has_role(relowner, 'USAGE') ORDER BY oid <> tbl), mode)
    THEN
        RAISE lock_not_available USING
            MESSAGE = format('the parts of %s are never all free at once', tbl),
            HINT = 'Try again at a quieter time, or on one partition at a time.';
    END IF;
END $$;
COMMENT ON FUNCTION topes.lock_family IS 'Locks a table with its partitions and children';
