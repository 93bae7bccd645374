// What a page calls a field, in all the ways that pages do it.

const LONGEST_CAPTION = 120; // Characters. Longer text near a field is about something else.
const NO_CAPTION = "select, textarea, button, script, style";

/** The text in an element, less the options of a list. @param {Element} element */
function textIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const { parentElement, textContent } = walker.currentNode;
    if (!parentElement?.closest(NO_CAPTION)) texts.push(textContent);
  }
  return texts.join("").trim();
}

/** What a screen reader would call a field or a group. @param {Element} element */
function labelsOf(element) {
  const own = isField(element) ? (element.labels ?? []) : element.querySelectorAll(":scope>legend");
  const named = (element.ariaLabelledByElements ?? []).map(textIn).join(" ");
  return [...Array.from(own, textIn), named, element.ariaLabel ?? ""].filter(Boolean);
}

/**
 * The text that only the eye ties to a field: in a wrapper that holds no other field, or else the
 * last since the field before.
 * @param {Field} field
 */
function textNear(field) {
  for (let box = field.parentElement; box; box = box.parentElement) {
    if (box.localName === "form" || box.querySelectorAll(`:is(${FIELDS}):not([type=hidden])`)[1]) {
      break;
    }
    if (hasWords(textIn(box))) return textIn(box);
  }
  const walker = document.createTreeWalker(formOf(field) ?? field);
  walker.currentNode = field;
  for (let node = walker.previousNode(); node; node = walker.previousNode()) {
    if (isField(node) && node.type !== "hidden") break;
    const { parentElement: parent } = node;
    if (!(node instanceof Text && hasWords(node.data)) || parent?.closest(NO_CAPTION)) continue;
    return parent && !parent.querySelector(FIELDS) ? textIn(parent) : node.data;
  }
  return "";
}

/** Whether text says something, unlike "-" or "XXXX". @param {string} text */
const hasWords = (text) => /(?!x)\p{L}/iu.test(text);

/** What the user is told of this field alone. @param {Field} field */
function captionsOf(field) {
  const labels = labelsOf(field);
  const described = field.ariaDescribedByElements ?? [];
  const loose = labels.length ? [] : [textNear(field), ...described.map(textIn)];
  const hints = [field.title, field.getAttribute("placeholder") ?? ""];
  return [...labels, ...hints, ...loose.filter((text) => text.length <= LONGEST_CAPTION)];
}

/** What the user is told of its group, such as "Expiry" over two lists. @param {Field} field */
function groupCaptionsOf(field) {
  const group = field.closest("fieldset, [role=group]");
  const host = hostOf(field); // A component such as <text-box label="PIN">.
  return [
    ...(group ? labelsOf(group) : []),
    ...["name", "label", "aria-label"].map((name) => host?.getAttribute(name) ?? ""),
  ];
}
