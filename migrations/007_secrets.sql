-- topes.is_secret_value and topes.passes_check do the work of these.
DROP FUNCTION IF EXISTS topes.is_card_number(text), topes.passes_luhn(text);
