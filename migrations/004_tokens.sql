CREATE TABLE topes.tokens (
    user_id text COLLATE "C" PRIMARY KEY,
    hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT pg_catalog.now()
);
COMMENT ON TABLE topes.tokens IS 'The SHA-256 of the token by which topes serve knows each user';
SELECT pg_catalog.pg_extension_config_dump('topes.tokens', '');
