-- Formats that come ready-made, and formats that go to a server without the extension.

CREATE OR REPLACE FUNCTION @extschema@.topes_builtin(name text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('sharing.builtin', ARRAY[name]);
COMMENT ON FUNCTION @extschema@.topes_builtin IS 'A ready-made format in English, to save or edit';

CREATE OR REPLACE FUNCTION @extschema@.topes_to_sql(fmt text, expression text) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN topes.call('sharing.to_sql', ARRAY[topes.english(fmt), expression]);
COMMENT ON FUNCTION @extschema@.topes_to_sql IS
    'A condition that needs no extension, and accepts exactly the values that score above 0';
