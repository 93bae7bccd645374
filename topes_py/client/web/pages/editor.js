// The editor's state: what it is looking at, and the drafts so far, each in English.

/** @import { Column, Edit, Passage, Revision, Saved, Subject, View } from "./types.js" */
import { attempt, byId, call, element } from "./page.js";
import { drawPreview, drawShapes } from "./preview.js";
import { review } from "./saving.js";
import { draw, follow } from "./sentences.js";

const GONE = 410;

/** @type {(Column & { format: string | null })[]} */
let columns = [];
/** @type {Saved[]} */
let formats = [];
/** A source or some examples. @type {Subject | undefined} */
let subject;
let sample = "";
/** The saved format that the drafts began from, if any. @type {Saved | undefined} */
let opened;
/** @type {string[]} */
let drafts = [];
let kept = ""; // The draft that can be had again, so that leaving loses nothing.
/** The sentences of the last draft. @type {Passage} */
let current;
let queue = Promise.resolve();

/**
 * Steps take turns, since each starts from the draft that the one before it left.
 * @param {() => unknown} work
 */
const step = (work) => (queue = queue.then(() => attempt(work)));
const isUnsaved = () => byId("english").value !== kept;
const mayLeave = () => !isUnsaved() || confirm("Discard the changes that are not saved?");
/** @param {string} text */
const say = (text) => (byId("status").textContent = text);

/**
 * @param {"table" | "column" | "format"} id
 * @param {string} prompt
 * @param {string[]} names
 */
function fill(id, prompt, names, chosen = "") {
  byId(id).replaceChildren(new Option(prompt, ""), ...names.map((name) => new Option(name, name)));
  byId(id).value = chosen;
}

function drawChoices(table = subject?.source?.table) {
  const names = columns.filter((c) => c.table === table).map((c) => c.column);
  const column = table === subject?.source?.table ? subject?.source?.column : "";
  fill("table", "Choose…", [...new Set(columns.map((c) => c.table))], table);
  fill("column", "Choose…", names, column);
  fill("format", "Infer a new one", formats.map((format) => format.name), opened?.name);
}

async function load() {
  [columns, formats] = await Promise.all([call("columns"), call("formats")]);
}

/**
 * @param {Subject} wanted
 * @param {string | null} [name]
 */
async function open(wanted, name) {
  try {
    if (!mayLeave()) return;
    say("Reading…");
    await load();
    const saved = formats.find((format) => format.name === name);
    const drawn = await call("samples", { ...wanted, infer: !saved });
    const english = (saved ?? drawn).english ?? "";
    const first = await call("preview", { english, sample: drawn.sample });
    [subject, opened, sample, drafts, kept] = [wanted, saved, drawn.sample, [], first.english];
    drawShapes(drawn);
    show(first);
  } finally {
    say("");
    drawChoices();
  }
}

/** @param {Revision} revision */
async function view(revision) {
  const ask = () => call("preview", { english: drafts.at(-1), sample, ...revision });
  return ask().catch(async (error) => {
    if (error.status !== GONE) throw error;
    ({ sample } = await call("samples", { ...subject, infer: false }));
    return ask();
  });
}

/** @param {Revision} revision */
const revise = (revision) => step(async () => show(await view(revision)));

/** @param {Passage} passage */
function drawSentences(passage) {
  current = passage;
  draw(byId("sentences"), passage, (edit, text) => step(() => change(edit, text)));
}

/**
 * A word that is refused goes back to what it was, so that the page shows what would be saved.
 * @param {Edit} edit
 * @param {string} text
 */
async function change(edit, text) {
  const changed = await view({ edit, text }).catch((error) => {
    drawSentences(current);
    throw error;
  });
  follow(edit, changed.moved ?? edit);
  show(changed);
}

/** @param {View} view */
function show({ english, passage, preview }) {
  if (english !== drafts.at(-1)) drafts.push(english);
  byId("welcome").hidden = true;
  byId("editor").hidden = byId("review").disabled = byId("download").disabled = false;
  byId("undo").disabled = drafts.length < 2;
  byId("english").value = english;
  drawSentences(passage);
  drawPreview(preview, (accept) => revise({ accept }));
  say(isUnsaved() ? "Not saved" : "");
}

async function undo() {
  if (drafts.length < 2) return;
  const earlier = await view({ english: drafts.at(-2) });
  drafts.pop();
  show(earlier);
}

/** The last draft. Text that could not be read is tried again, and not passed over. */
async function finished() {
  const english = byId("english").value;
  if (english !== drafts.at(-1)) show(await view({ english }));
  return drafts.at(-1) ?? "";
}

async function download() {
  const notation = byId("download").value;
  byId("download").value = "";
  const column = subject?.source?.column;
  const { text } = await call("export", { english: await finished(), notation, column });
  const href = URL.createObjectURL(new Blob([text, "\n"]));
  const ending = notation === "english" ? "format" : notation;
  const name = `${opened?.name ?? column ?? "examples"}.${ending}`;
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function save() {
  review({ english: await finished(), source: subject?.source, opened }, noteSaved);
}

/**
 * @param {Saved} saved
 * @param {boolean} isEnforced
 */
async function noteSaved(saved, isEnforced) {
  [opened, kept] = [saved, drafts.at(-1) ?? ""];
  say(isEnforced ? "Saved and enforced" : "Saved");
  await load();
  drawChoices();
}

byId("table").onchange = () => drawChoices(byId("table").value);
byId("column").onchange = () => {
  const source = { table: byId("table").value, column: byId("column").value };
  const found = columns.find((c) => c.table === source.table && c.column === source.column);
  if (found) step(() => open({ source }, found.format));
};
byId("format").onchange = () => {
  const { value } = byId("format");
  const found = columns.find((c) => c.format === value);
  const source = found && { table: found.table, column: found.column };
  step(() => open(subject ?? { source }, value));
};
byId("paste").onclick = () => byId("pasting").showModal();
byId("pasting").onsubmit = ({ submitter }) => {
  const examples = byId("examples").value.split("\n").filter(Boolean);
  if (submitter?.getAttribute("value") === "use") step(() => open({ examples }));
};
byId("english").onchange = () => revise({ english: byId("english").value });
byId("undo").onclick = () => step(undo);
byId("download").onchange = () => step(download);
byId("review").onclick = () => step(save);
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

step(() => load().then(() => drawChoices()));
