CREATE TABLE topes.versions (
    name text COLLATE "C",
    version integer,
    format text NOT NULL,
    replaced_at timestamptz NOT NULL,
    replaced_by name NOT NULL,
    PRIMARY KEY (name, version)
);
COMMENT ON TABLE topes.versions IS 'What each format was before it was edited or dropped';
GRANT SELECT ON topes.versions TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('topes.versions', '');
