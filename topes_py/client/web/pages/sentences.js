// Draws the sentences that the server describes. `change` gets a control's edit and its new text.

import { element, vanishing } from "./page.js";

export function draw(container, passage, change) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  const position = controlsOf(container).indexOf(focused);
  // By now the user may be typing in the next field.
  const isTyping = focused?.tagName === "INPUT" && focused.value !== focused.defaultValue;
  const { value, selectionStart, selectionEnd } = focused ?? {};
  if (focused) focused.onchange = focused.onblur = null;
  container.replaceChildren(drawPassage(passage, change));
  if (!focused) return;
  const controls = controlsOf(container);
  const same = controls.find((control) => control.name === focused.name);
  (same ?? controls[position] ?? controls.at(-1)).focus();
  if (same?.tagName !== "INPUT") return;
  if (isTyping) same.value = value;
  same.setSelectionRange(selectionStart, selectionEnd);
}

/** Keeps the focus on a control that the next drawing puts in another place. */
export function follow(edit, moved) {
  if (document.activeElement.name === nameOf(edit)) document.activeElement.name = nameOf(moved);
}

const nameOf = (edit) => Object.values(edit).join(" ");
const controlsOf = (container) => [...container.querySelectorAll("input, select, button")];

function drawPassage({ heading, sentences, passages }, change) {
  const line = (className) => (words) =>
    element("div", { className }, ...words.flatMap((word) => drawWord(word, change)));
  return element(
    "div",
    { className: "passage" },
    line("line heading")(heading),
    ...passages.map((inner) => drawPassage(inner, change)),
    ...sentences.map(line("line")),
  );
}

function drawWord(word, change) {
  if (!word.control) return word.text ? [element("span", {}, word.text)] : [];
  const [control, ...others] = CONTROLS[word.control](word, (text) => change(word.edit, text));
  control.name = nameOf(word.edit);
  control.className = word.control;
  if (word.label) control.title = control.ariaLabel = word.label;
  return [control, ...others];
}

function field({ text, options, edit }, change) {
  const input = element("input", { defaultValue: text, spellcheck: false, autocomplete: "off" });
  const send = () => {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    change(input.value);
  };
  input.onchange = input.onblur = send;
  input.onkeydown = ({ key }) => {
    if (key === "Enter") send();
    if (key === "Escape") input.value = text;
  };
  if (!options.length) return [input];
  // A datalist would offer only what is like the present text, so a menu stands beside the field.
  const [usual] = menu({ text: "", options }, change);
  Object.assign(usual, { className: "usual", ariaLabel: "Usual characters" });
  usual.name = `${nameOf(edit)} menu`;
  return [input, usual];
}

function choice({ text, options }, change) {
  const all = options.includes(text) ? options : [text, ...options];
  const select = element("select", {}, ...all.map((option) => new Option(option)));
  select.value = text;
  select.onchange = () => change(select.value);
  return [select];
}

function menu(word, change) {
  const [select] = choice(word, change);
  select.options[0].hidden = true;
  return [select];
}

const add = ({ text }, change) => [element("button", { onclick: () => change("") }, text)];
const remove = (_, change) => [vanishing("×", {}, () => change(""))];

const CONTROLS = { field, texts: field, choice, menu, add, remove };
