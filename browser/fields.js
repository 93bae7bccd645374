// Finding a page's fields, telling whether the user can see them, and filling them.

const FIELDS = "input, select, textarea";
const SMALLEST_SIDE = 8; // Pixels.
const FAINTEST = 0.5;
// A field with no style of its own is drawn by the browser, which ignores an animated background.
// The shadow is added to the page's own, which may be its focus ring.
/** @type {Keyframe[]} */
const SHADE = [
  { boxShadow: "inset 0 0 0 100vmax #fff4c2", composite: "add" },
  { color: "#1b2130" },
];

/** Our own elements, which hide nothing. @type {WeakSet<Element>} */
const overlays = new WeakSet();

/**
 * @param {unknown} target
 * @returns {target is Field}
 */
const isField = (target) => target instanceof Element && target.matches(FIELDS);

/** @param {Field} field */
const isSelect = (field) => field instanceof HTMLSelectElement;

/** @param {Field} field */
const nameOf = (field) => field.name || field.id;

/** @param {Element} element */
const rootOf = (element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());

/** The component whose shadow root holds the element, if any. @param {Element} element */
function hostOf(element) {
  const root = rootOf(element);
  return root instanceof ShadowRoot ? root.host : null;
}

/** @param {Element | null} node */
function* ancestors(node) {
  for (; node; node = node.parentElement ?? hostOf(node)) yield node;
}

/** @param {EventTarget | undefined} target */
function formOf(target) {
  if (!(target instanceof Element)) return undefined;
  if ("form" in target && target.form instanceof HTMLFormElement) return target.form;
  return ancestors(target).find((node) => node instanceof HTMLFormElement);
}

/** @type {(root: ParentNode) => Field[]} */
const fieldsIn = (root) =>
  [...root.querySelectorAll("*")].flatMap((node) => {
    if (node.shadowRoot) return fieldsIn(node.shadowRoot);
    return isField(node) ? [node] : [];
  });

/** Whether the user could see the field by scrolling to it. @param {Field} field */
function isShown(field) {
  const { width, height, right, bottom } = field.getBoundingClientRect();
  const styles = ancestors(field).map((node) => getComputedStyle(node));
  return (
    field.checkVisibility({ visibilityProperty: true }) &&
    styles.reduce((opacity, style) => opacity * Number(style.opacity), 1) >= FAINTEST &&
    Math.min(width, height) >= SMALLEST_SIDE &&
    Math.min(right + scrollX, bottom + scrollY) > 0
  );
}

/**
 * Whether the user sees it now: on the screen, and neither clipped nor covered.
 * @param {Field} field
 */
function isInSight(field) {
  const { x, y, width, height } = field.getBoundingClientRect();
  const stack = rootOf(field).elementsFromPoint(x + width / 2, y + height / 2);
  const labels = [...(field.labels ?? [])];
  const front = stack.find((n) => !overlays.has(n) && !labels.some((label) => label.contains(n)));
  return isShown(field) && front === field;
}

/** @param {string} text */
const meaningOf = (text) => text.trim().toLowerCase().replace(/^0+(?=\d+$)/, "");

/**
 * The option that means the value: "01" for "1", and "Ohio" for "ohio". Only a list has any.
 * @param {Field} field
 * @param {string} value
 */
function optionFor(field, value) {
  const options = isSelect(field) ? [...field.options].filter((option) => !option.disabled) : [];
  return (
    options.find((option) => option.value === value) ??
    options.find((option) => meaningOf(option.value) === meaningOf(value)) ??
    options.find((option) => meaningOf(option.text) === meaningOf(value))
  );
}

/**
 * @param {Field} field
 * @param {string} value
 */
function fill(field, value) {
  const chosen = optionFor(field, value)?.value ?? value;
  // React replaces the field's own setter, and ignores a change that went through it.
  Reflect.set(Object.getPrototypeOf(field), "value", chosen, field);
  for (const type of ["input", "change"]) {
    field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
  for (const style of SHADE) {
    const shade = field.animate([style], { fill: "forwards" }); // It changes no style attribute.
    field.addEventListener("input", () => shade.cancel(), { once: true });
  }
}
