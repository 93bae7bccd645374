CREATE SCHEMA topes;
COMMENT ON SCHEMA topes IS 'The catalog and the internals of the topes extension';
GRANT USAGE ON SCHEMA topes TO PUBLIC;

CREATE TABLE topes.formats (
    name text COLLATE "C" PRIMARY KEY,
    format text NOT NULL
);
COMMENT ON TABLE topes.formats IS 'The saved formats, in English';
GRANT SELECT ON topes.formats TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('topes.formats', '');

CREATE TYPE topes.reply AS (result text, sqlstate text, message text, detail text, hint text);
