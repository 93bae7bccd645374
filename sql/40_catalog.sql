-- The catalog of formats. Its triggers keep the generated functions in step with its rows, however
-- those are changed. The right to change formats is the right to change this table.

CREATE OR REPLACE FUNCTION topes.before_change() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Changes take turns, since they share the buckets. Readers and dumps do not wait for this.
    LOCK topes.formats IN SHARE UPDATE EXCLUSIVE MODE;
    IF TG_OP = 'TRUNCATE' THEN
        PERFORM topes.change(name, NULL) FROM topes.formats;
    ELSIF TG_LEVEL = 'ROW' THEN
        IF coalesce(length(NEW.name), 0) NOT BETWEEN 1 AND 200 THEN
            RAISE invalid_name USING
                MESSAGE = 'a format''s name must have 1 to 200 characters',
                HINT = 'Give a name such as ''postal''.';
        ELSIF NEW.format IS NULL THEN
            RAISE null_value_not_allowed USING
                MESSAGE = format('format %s is NULL', topes.quoted(NEW.name)),
                HINT = 'Give a format in English, such as ''5 digits''.';
        END IF;
        -- A restore brings the functions first, and then rows that need no work.
        IF NEW.format IS DISTINCT FROM topes.english_if_saved(NEW.name) THEN
            NEW.format := topes.call('saving.tidy', ARRAY[NEW.format]);
        END IF;
    END IF;
    RETURN NEW;
END $$;
COMMENT ON FUNCTION topes.before_change IS 'Reads and tidies a format on its way into the catalog';

CREATE OR REPLACE FUNCTION topes.after_change() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changed text;
BEGIN
    LOCK topes.formats IN SHARE UPDATE EXCLUSIVE MODE;  -- Replication fires no statement trigger.
    FOREACH changed IN ARRAY array_remove(ARRAY[OLD.name, NEW.name], NULL) LOOP
        PERFORM topes.change(
            changed, (SELECT format FROM topes.formats WHERE name = changed COLLATE "C"));
    END LOOP;
    RETURN NULL;
END $$;
COMMENT ON FUNCTION topes.after_change IS 'Brings a format''s functions in step with its row';

CREATE OR REPLACE FUNCTION topes.pack_versions(fmt text, lost text DEFAULT NULL) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT topes.pack_format(key, topes.read_parcel('format_' || key) ->> 'format',
        ARRAY(SELECT format FROM topes.versions WHERE name = fmt COLLATE "C"), lost)
    FROM topes.key(fmt) AS key
$$;
COMMENT ON FUNCTION topes.pack_versions IS 'Puts the earlier versions of a format in its parcel';

CREATE OR REPLACE FUNCTION topes.after_version() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    LOCK topes.formats IN SHARE UPDATE EXCLUSIVE MODE;
    PERFORM topes.pack_versions(coalesce(OLD.name, NEW.name), lost => OLD.format);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION topes.after_version IS 'Brings a format''s parcel in step with its versions';

CREATE OR REPLACE TRIGGER before_statement
BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON topes.formats
FOR EACH STATEMENT EXECUTE FUNCTION topes.before_change();

CREATE OR REPLACE TRIGGER before_row BEFORE INSERT OR UPDATE ON topes.formats
FOR EACH ROW EXECUTE FUNCTION topes.before_change();

CREATE OR REPLACE TRIGGER after_row AFTER INSERT OR UPDATE OR DELETE ON topes.formats
FOR EACH ROW EXECUTE FUNCTION topes.after_change();

ALTER TABLE topes.formats
    ENABLE ALWAYS TRIGGER before_statement,
    ENABLE ALWAYS TRIGGER before_row,
    ENABLE ALWAYS TRIGGER after_row;

CREATE OR REPLACE TRIGGER after_row AFTER INSERT OR UPDATE OR DELETE ON topes.versions
FOR EACH ROW EXECUTE FUNCTION topes.after_version();

ALTER TABLE topes.versions ENABLE ALWAYS TRIGGER after_row;

CREATE OR REPLACE FUNCTION @extschema@.topes_save(name text, format text) RETURNS text
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO topes.formats (name, format) VALUES ($1, $2)
    ON CONFLICT (name) DO UPDATE SET format = excluded.format
    RETURNING format
$$;
COMMENT ON FUNCTION @extschema@.topes_save IS
    'Creates or replaces a format, and returns it as it was understood';

CREATE OR REPLACE FUNCTION @extschema@.topes_drop(name text) RETURNS void
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    -- A restore of the schema alone brings a format's functions without its row.
    INSERT INTO topes.formats (name, format) VALUES ($1, topes.english($1)) ON CONFLICT DO NOTHING;
    DELETE FROM topes.formats WHERE name = $1 COLLATE "C";
$$;
COMMENT ON FUNCTION @extschema@.topes_drop IS 'Removes a format';

CREATE OR REPLACE FUNCTION @extschema@.topes_revert(name text, version integer DEFAULT NULL)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    earlier text := (SELECT format FROM topes.versions v
                     WHERE v.name = $1 COLLATE "C" AND v.version = coalesce($2, v.version)
                     ORDER BY v.version DESC LIMIT 1);
BEGIN
    IF earlier IS NULL THEN
        RAISE undefined_object USING
            MESSAGE = format('format %s has no earlier version%s',
                topes.quoted(name), ' ' || version),
            HINT = 'To list the versions: SELECT * FROM topes.versions;';
    END IF;
    RETURN @extschema@.topes_save(name, earlier);
END $$;
COMMENT ON FUNCTION @extschema@.topes_revert IS
    'Saves an earlier version of a format again, by default the latest';

CREATE OR REPLACE FUNCTION @extschema@.topes_describe(name text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.english(name);
COMMENT ON FUNCTION @extschema@.topes_describe IS 'A saved format, in English';

CREATE OR REPLACE FUNCTION @extschema@.topes_to_xml(name text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('xml.to_xml', ARRAY[topes.english(name)]);
COMMENT ON FUNCTION @extschema@.topes_to_xml IS 'A saved format, in XML';

CREATE OR REPLACE FUNCTION @extschema@.topes_from_xml(document text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('xml.from_xml', ARRAY[document]);
COMMENT ON FUNCTION @extschema@.topes_from_xml IS 'A format in XML, in English';
