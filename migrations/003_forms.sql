-- The model of a form is its submissions. They are only ever added, so writers never wait for one
-- another, and to forget a user is to delete rows. Forms, fields and users go by topes.digest.
-- There are no foreign keys, since a restore may load these tables in any order.

CREATE TABLE topes.submissions (
    id bigserial PRIMARY KEY,
    form bigint NOT NULL,
    author bigint NOT NULL,
    private boolean NOT NULL,
    fields jsonb NOT NULL
);
CREATE INDEX ON topes.submissions (form, id) WHERE NOT private;
CREATE INDEX ON topes.submissions (author, form, id);
COMMENT ON TABLE topes.submissions IS 'What was entered in forms';

CREATE TABLE topes.cells (
    field bigint NOT NULL,
    author bigint NOT NULL,
    submission bigint NOT NULL,
    number float8,
    private boolean NOT NULL,
    term text COLLATE "C" NOT NULL
);
CREATE INDEX ON topes.cells (field, term, submission) WHERE NOT private;
CREATE INDEX ON topes.cells (author, field, term, submission);
CREATE INDEX ON topes.cells (field, number) WHERE number IS NOT NULL AND NOT private;
COMMENT ON TABLE topes.cells IS 'Finds submissions by the value of a field';

-- Not unique: two writers that bring the same new field would wait, and could deadlock.
CREATE TABLE topes.fields (
    field bigint NOT NULL,
    form bigint NOT NULL,
    form_name text NOT NULL,
    name text NOT NULL
);
CREATE INDEX ON topes.fields (field);
COMMENT ON TABLE topes.fields IS 'The names of forms and their fields';

CREATE TABLE topes.watches (
    form_name text COLLATE "C" PRIMARY KEY,
    form bigint NOT NULL UNIQUE,
    tbl regclass NOT NULL UNIQUE,
    user_column name,
    columns name[]
);
COMMENT ON TABLE topes.watches IS 'The tables that are forms';

CREATE TABLE topes.ties (field bigint PRIMARY KEY, fmt text COLLATE "C" NOT NULL);
COMMENT ON TABLE topes.ties IS 'The formats that fields are tied to';

CREATE TABLE topes.links (
    field bigint,
    other bigint,
    prior float8 NOT NULL CHECK (prior BETWEEN 0 AND 1),
    chained boolean NOT NULL,
    dormant boolean NOT NULL DEFAULT false,
    PRIMARY KEY (field, other)
);
COMMENT ON TABLE topes.links IS 'The mappings that are being followed';

CREATE TABLE topes.trials (
    field bigint NOT NULL,
    other bigint NOT NULL,
    submission bigint NOT NULL,
    author bigint NOT NULL,
    agreed boolean NOT NULL
);
CREATE INDEX ON topes.trials (field, other, submission);
CREATE INDEX ON topes.trials (author);
COMMENT ON TABLE topes.trials IS 'Whether each submission bore a mapping out';

SELECT pg_catalog.pg_extension_config_dump('topes.submissions', '');
SELECT pg_catalog.pg_extension_config_dump('topes.submissions_id_seq', '');
SELECT pg_catalog.pg_extension_config_dump('topes.cells', '');
SELECT pg_catalog.pg_extension_config_dump('topes.fields', '');
SELECT pg_catalog.pg_extension_config_dump('topes.ties', '');
SELECT pg_catalog.pg_extension_config_dump('topes.links', '');
SELECT pg_catalog.pg_extension_config_dump('topes.trials', '');
-- The number of a dropped table could be another table's after a restore.
SELECT pg_catalog.pg_extension_config_dump(
    'topes.watches', 'WHERE tbl::oid IN (SELECT oid FROM pg_catalog.pg_class)');
