-- A made-up table of 1,000 orders, a few of them typed badly.
CREATE TABLE orders (id integer PRIMARY KEY, sku text);

INSERT INTO orders
SELECT n, chr(65 + n * 7 % 26) || chr(65 + n * n % 23) || '-' || lpad((n * 7919 % 10000)::text, 4, '0')
FROM generate_series(1, 1000) AS n;

UPDATE orders SET sku = typed
FROM (VALUES (17, 'KD-204'), (230, 'n/a'), (412, 'RT 5521'), (958, 'MS-2041 ')) AS slips (id, typed)
WHERE orders.id = slips.id;
