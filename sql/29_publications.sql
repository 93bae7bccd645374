-- Before version 18, pg_dump leaves an extension's tables out of the publications that it writes.
-- So a parcel lists them, as in [{"publication": "shop", "table": "formats"}].

-- A table that is published in part is not listed, since it would come back published whole.
CREATE OR REPLACE FUNCTION topes.published() RETURNS jsonb
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_agg(
        jsonb_build_object('publication', pubname, 'table', relname) ORDER BY pubname, relname)
    FROM pg_publication_rel r
    JOIN pg_publication p ON p.oid = prpubid JOIN pg_class c ON c.oid = prrelid
    WHERE topes.is_member('pg_class', prrelid)
      AND NOT jsonb_strip_nulls(to_jsonb(r)) ?| '{prqual, prattrs}'  -- Version 14 has neither.
$$;
COMMENT ON FUNCTION topes.published IS 'The extension''s tables that are in publications';

-- A restore cannot know whether its dump will add these tables itself, which fails if they are in
-- already. So they are taken out before each of its commands on a publication, and put in after.
CREATE OR REPLACE FUNCTION topes.republish(included boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET topes.republishing = on AS $$
DECLARE
    entry jsonb;
BEGIN
    FOR entry IN SELECT jsonb_array_elements(topes.read_parcel('publications')) LOOP
        LOCK topes.formats IN SHARE UPDATE EXCLUSIVE MODE;  -- Workers of a restore take turns.
        IF EXISTS (SELECT FROM pg_publication WHERE pubname = entry ->> 'publication')
            AND coalesce(topes.published() @> jsonb_build_array(entry), false) <> included
        THEN
            EXECUTE format('ALTER PUBLICATION %I %s TABLE topes.%I', entry ->> 'publication',
                CASE WHEN included THEN 'ADD' ELSE 'DROP' END, entry ->> 'table');
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION topes.republish IS
    'Puts the tables that the parcel lists into their publications, or takes them out';

CREATE OR REPLACE FUNCTION topes.mind_publications(event text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT topes.has_dump_settings() THEN
        PERFORM topes.write_parcel('publications', topes.published());
    ELSIF current_setting('topes.republishing', true) IS DISTINCT FROM 'on' THEN
        PERFORM topes.republish(included => event = 'ddl_command_end');
    END IF;
END $$;
COMMENT ON FUNCTION topes.mind_publications IS
    'Keeps the parcel in step with the publications or, in a restore, the other way round';
