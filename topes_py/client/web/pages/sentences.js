// Draws the sentences that the server describes. `change` gets a control's edit and its new text.

/** @import { Control, Edit, Passage, Word } from "./types.js" */
import { element, vanishing } from "./page.js";

/** @typedef {(edit: Edit, text: string) => void} OnEdit */
/**
 * Draws a control, and whatever stands beside it.
 * @template Main
 * @typedef {(word: Control, change: (text: string) => void) => [Main, ...HTMLElement[]]} Drawer
 */

/**
 * @param {HTMLElement} container
 * @param {Passage} passage
 * @param {OnEdit} change
 */
export function draw(container, passage, change) {
  const position = controlsOf(container).findIndex((one) => one === document.activeElement);
  const focused = controlsOf(container)[position];
  const input = focused instanceof HTMLInputElement ? focused : undefined;
  // By now the user may be typing in the next field.
  const isTyping = input?.value !== input?.defaultValue;
  const { value = "", selectionStart = 0, selectionEnd = 0 } = input ?? {};
  if (focused) focused.onchange = focused.onblur = null;
  container.replaceChildren(drawPassage(passage, change));
  if (!focused) return;
  const controls = controlsOf(container);
  const same = controls.find((one) => one.getAttribute("name") === focused.getAttribute("name"));
  (same ?? controls[position] ?? controls.at(-1))?.focus();
  if (!(same instanceof HTMLInputElement)) return;
  if (isTyping) same.value = value;
  same.setSelectionRange(selectionStart, selectionEnd);
}

/**
 * Keeps the focus on a control that the next drawing puts in another place.
 * @param {Edit} edit
 * @param {Edit} moved
 */
export function follow(edit, moved) {
  const focused = document.activeElement;
  if (focused?.getAttribute("name") === nameOf(edit)) focused.setAttribute("name", nameOf(moved));
}

/** @param {Edit} edit */
const nameOf = (edit) => Object.values(edit).join(" ");

/** @type {(container: HTMLElement) => HTMLElement[]} */
const controlsOf = (container) => Array.from(container.querySelectorAll("input, select, button"));

/**
 * @param {Passage} passage
 * @param {OnEdit} change
 * @returns {HTMLElement}
 */
function drawPassage({ heading, sentences, passages }, change) {
  /** @type {(className: string) => (words: Word[]) => HTMLElement} */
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

/**
 * @param {Word} word
 * @param {OnEdit} change
 * @returns {HTMLElement[]}
 */
function drawWord(word, change) {
  if (!word.control) return word.text ? [element("span", {}, word.text)] : [];
  const [control, ...others] = CONTROLS[word.control](word, (text) => change(word.edit, text));
  control.name = nameOf(word.edit);
  control.className = word.control;
  if (word.label) control.title = control.ariaLabel = word.label;
  return [control, ...others];
}

/** @type {Drawer<HTMLInputElement>} */
function field(word, change) {
  const { text, options, edit } = word;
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
  const [usual] = menu({ ...word, text: "" }, change);
  Object.assign(usual, { className: "usual", ariaLabel: "Usual characters" });
  usual.name = `${nameOf(edit)} menu`;
  return [input, usual];
}

/** @type {Drawer<HTMLSelectElement>} */
function choice({ text, options }, change) {
  const all = options.includes(text) ? options : [text, ...options];
  const select = element("select", {}, ...all.map((option) => new Option(option)));
  select.value = text;
  select.onchange = () => change(select.value);
  return [select];
}

/** @type {Drawer<HTMLSelectElement>} */
function menu(word, change) {
  const [select] = choice(word, change);
  select.options[0]?.setAttribute("hidden", "");
  return [select];
}

/** @type {Drawer<HTMLButtonElement>} */
const add = ({ text }, change) => [element("button", { onclick: () => change("") }, text)];

/** @type {Drawer<HTMLButtonElement>} */
const remove = (_, change) => [vanishing("×", {}, () => change(""))];

const CONTROLS = { field, texts: field, choice, menu, add, remove };
