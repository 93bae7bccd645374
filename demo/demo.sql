\ir sample.sql
\set SHOW_CONTEXT never
\set ECHO queries

\echo
\echo 1. Learn what the column looks like.
SELECT topes_save('sku', topes_infer(array_agg(sku))) FROM orders;

\echo 2. Find the values that do not fit.
SELECT id, sku, topes_explain('sku', sku) FROM orders WHERE check_pattern('sku', sku) < 1;

\echo 3. Keep new ones out. The last statement is meant to be refused.
CREATE TRIGGER check_sku BEFORE INSERT OR UPDATE ON orders
FOR EACH ROW EXECUTE FUNCTION topes_check('sku', 'sku');
INSERT INTO orders VALUES (1001, 'QX-4180');
INSERT INTO orders VALUES (1002, 'QX-418');
