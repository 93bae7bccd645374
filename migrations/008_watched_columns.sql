-- A watch knows its columns by name, and a name can pass to another column. Their numbers show when
-- that happens. These are generated, since a restore numbers a table's columns afresh.
CREATE FUNCTION topes.column_numbers(tbl regclass, names name[]) RETURNS smallint[]
LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = tbl AND attname = ANY (names)
                 ORDER BY attname);
END $$;
COMMENT ON FUNCTION topes.column_numbers IS 'The numbers of the columns that have these names';

ALTER TABLE topes.watches
    ADD reshaped boolean NOT NULL DEFAULT false,
    ADD numbers smallint[]
        GENERATED ALWAYS AS (topes.column_numbers(topes.own_table(tbl), columns)) STORED;
COMMENT ON COLUMN topes.watches.reshaped IS 'Whether a listed column has been renamed or dropped';
