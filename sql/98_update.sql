-- After an update, each format is compiled again by the new code. A new install has none.

SELECT topes.regenerate();
SELECT topes.pack_versions(name) FROM topes.versions GROUP BY name;
SELECT topes.write_parcel('publications', topes.published());
