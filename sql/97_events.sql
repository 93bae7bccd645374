-- The event triggers, by which the extension hears of a restore and keeps the next dump whole.

CREATE OR REPLACE FUNCTION topes.before_ddl() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_TAG = 'DROP EXTENSION' THEN
        PERFORM topes.tie_parcels();
    ELSIF topes.has_dump_settings() THEN
        PERFORM set_config('topes.ddl', TG_TAG, true);
        IF TG_TAG = 'ALTER PUBLICATION' THEN
            PERFORM topes.mind_publications(TG_EVENT);
        END IF;
    END IF;
END $$;
COMMENT ON FUNCTION topes.before_ddl IS 'Readies the extension for a command';

CREATE OR REPLACE FUNCTION topes.after_ddl() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_TAG = 'CREATE DOMAIN' THEN
        PERFORM topes.receive(objid) FROM pg_event_trigger_ddl_commands()
        WHERE schema_name = '_topes';
    ELSIF TG_TAG LIKE '% PUBLICATION' THEN
        PERFORM topes.mind_publications(TG_EVENT);
    ELSIF TG_TAG = 'ALTER TABLE' AND topes.has_dump_settings() THEN
        PERFORM topes.rearm(objid) FROM pg_event_trigger_ddl_commands()
        WHERE classid = 'pg_class'::regclass;
    END IF;
    IF TG_TAG IN ('ALTER TABLE', 'ALTER SCHEMA') THEN
        PERFORM topes.rename_watches();
    END IF;
END $$;
COMMENT ON FUNCTION topes.after_ddl IS 'Brings the extension in step with a command';

DROP EVENT TRIGGER IF EXISTS topes_before_ddl;
CREATE EVENT TRIGGER topes_before_ddl ON ddl_command_start EXECUTE FUNCTION topes.before_ddl();
ALTER EVENT TRIGGER topes_before_ddl ENABLE ALWAYS;

DROP EVENT TRIGGER IF EXISTS topes_after_ddl;
CREATE EVENT TRIGGER topes_after_ddl ON ddl_command_end
WHEN TAG IN ('CREATE DOMAIN', 'ALTER TABLE', 'ALTER SCHEMA',
    'CREATE PUBLICATION', 'ALTER PUBLICATION', 'DROP PUBLICATION')
EXECUTE FUNCTION topes.after_ddl();
ALTER EVENT TRIGGER topes_after_ddl ENABLE ALWAYS;
