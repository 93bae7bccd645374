// A password stays one after "show password", whether the page then changes the field's type, or
// shows the text in another field.

/** @type {Set<Field>} */
const passwords = new Set();

/** @param {Field} field */
const isMasked = (field) =>
  field.type === "password" ||
  !["", "none"].includes(getComputedStyle(field).getPropertyValue("-webkit-text-security"));

/** @param {Field} field */
function isPassword(field) {
  /** @param {Field} known */
  const standsFor = (known) =>
    (field.value && field.value === known.value) ||
    (nameOf(field) && nameOf(field) === nameOf(known));
  if (isMasked(field) || passwords.values().some(standsFor)) passwords.add(field);
  return passwords.has(field);
}

/** @param {ParentNode | undefined} root */
function notePasswords(root) {
  for (const field of root ? fieldsIn(root) : []) if (isMasked(field)) passwords.add(field);
}

/** Notes the passwords before the page acts on a click or a key, and any that it shows itself. */
function watchPasswords() {
  addEventListener("pointerdown", () => notePasswords(document), true);
  addEventListener("keydown", (event) => notePasswords(formOf(event.composedPath()[0])), true);
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (isField(target) && oldValue?.toLowerCase() === "password") passwords.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
