// Which fields may be read and filled, and how.

const TEXT_TYPES = ["text", "email", "tel", "url", "search", "number", "textarea", "select-one"];
const SECRET = new RegExp(
  [
    "pass ?(word|wd|code|phrase)|secret|token|captcha|one ?time|card ?(n[ou]|holder)|credit ?card",
    "(security|verification|verify|confirmation|auth\\w*|sms|recovery|backup|access) ?code",
    "\\b(pass|pwd?|pin|t?otp|mfa|2 ?fa|cc|ccnum\\w*|cvv|cvc|csc|card|expiry|ssn)\\b",
  ].join("|"),
  "i",
);
const LONGEST_VALUE = 200; // Longer text is prose, which no one enters twice.
const SMALLEST_SIDE = 8; // Pixels.
const FAINTEST = 0.5;
// A field with no style of its own is drawn by the browser, which ignores an animated background.
// The shadow is added to the page's own, which may be its focus ring.
const SHADE = [
  { boxShadow: "inset 0 0 0 100vmax #fff4c2", composite: "add" },
  { color: "#1b2130" },
];

const overlays = new WeakSet(); // Our own elements, which hide nothing.
const secrets = new WeakSet(); // A password stays one after "show password" makes it text.

function* ancestors(node) {
  for (; node; node = node.parentElement ?? node.getRootNode().host) yield node;
}

const nameOf = (field) => field.name || field.id;
const formOf = (field) => field.form ?? [...ancestors(field)].find((n) => n.localName === "form");
const isSelect = (field) => field.localName === "select";

function fieldsIn(root) {
  return [...root.querySelectorAll("*")].flatMap((node) => {
    if (node.shadowRoot) return fieldsIn(node.shadowRoot);
    return node.matches("input, select, textarea") ? [node] : [];
  });
}

/** The form's address within its site. Pages that differ only in an id hold the same form. */
function pathOf(form) {
  const page = location.pathname.replace(/[^/]*\d[^/]*\d[^/]*|(?<=\/)\d(?=\/|$)/g, "*");
  const place = [...form.getRootNode().querySelectorAll("form")].indexOf(form);
  return `${page}#${form.getAttribute("name") || form.getAttribute("id") || place}`;
}

function isCardNumber(value) {
  const digits = value.replace(/[ -]/g, "");
  const luhn = (digit, place) => (place % 2 ? [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit] : +digit);
  const sum = [...digits].reverse().reduce((total, ...each) => total + luhn(...each), 0);
  return /^\d{13,19}$/.test(digits) && sum % 10 === 0;
}

function isSecret(field) {
  const labels = [...(field.labels ?? [])].flatMap((label) =>
    [...label.childNodes].filter((node) => !node.contains(field)).map((node) => node.textContent),
  );
  const words = [field.name, field.id, field.getAttribute("autocomplete"), field.placeholder]
    .concat(field.ariaLabel, labels)
    .join(" ")
    .replace(/([a-z])([A-Z\d])|[\W_]+/g, "$1 $2");
  const isMasked = (getComputedStyle(field).webkitTextSecurity ?? "none") !== "none";
  const isOneDigitOfACode = field.maxLength === 1;
  if (field.type === "password" || isMasked || isOneDigitOfACode || SECRET.test(words)) {
    secrets.add(field);
  }
  return secrets.has(field);
}

/** Whether the user could see the field by scrolling to it. */
function isShown(field) {
  const { width, height, right, bottom } = field.getBoundingClientRect();
  const styles = [...ancestors(field)].map((node) => getComputedStyle(node));
  return (
    field.checkVisibility({ visibilityProperty: true }) &&
    styles.reduce((opacity, style) => opacity * style.opacity, 1) >= FAINTEST &&
    Math.min(width, height) >= SMALLEST_SIDE &&
    Math.min(right + scrollX, bottom + scrollY) > 0
  );
}

/** Whether the user sees it now: on the screen, and neither clipped nor covered. */
function isInSight(field) {
  const { x, y, width, height } = field.getBoundingClientRect();
  const stack = field.getRootNode().elementsFromPoint(x + width / 2, y + height / 2);
  const isItsLabel = (node) => [...field.labels].some((label) => label.contains(node));
  return isShown(field) && stack.find((n) => !overlays.has(n) && !isItsLabel(n)) === field;
}

const isReadable = (field) =>
  !isSecret(field) && TEXT_TYPES.includes(field.type) && nameOf(field) && isShown(field);

const isFillable = (field) =>
  isReadable(field) && !field.matches(":disabled, [readonly]") && isInSight(field);

const mayLeaveThePage = (value) => value.length <= LONGEST_VALUE && !isCardNumber(value);

const valuesOf = (form) =>
  fieldsIn(form)
    .filter((field) => isReadable(field) && mayLeaveThePage(field.value))
    .map((field) => [nameOf(field), field.value.trim()]);

/** The option that means the value: "01" for "1", and "Ohio" for "ohio". */
function optionFor(select, value) {
  const plain = (text) => text.trim().toLowerCase().replace(/^0+(?=\d+$)/, "");
  const options = [...select.options].filter((option) => !option.disabled);
  return (
    options.find((option) => option.value === value) ??
    options.find((option) => plain(option.value) === plain(value)) ??
    options.find((option) => plain(option.text) === plain(value))
  );
}

function fill(field, value) {
  // React replaces the field's own setter, and ignores a change that went through it.
  const { set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value");
  set.call(field, isSelect(field) ? optionFor(field, value).value : value);
  for (const type of ["input", "change"]) {
    field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
  for (const style of SHADE) {
    const shade = field.animate([style], { fill: "forwards" }); // It changes no style attribute.
    field.addEventListener("input", () => shade.cancel(), { once: true });
  }
}
