// The editor's state: what it is looking at, and the drafts so far, each in English.

import { attempt, byId, call, element } from "./page.js";
import { drawPreview, drawShapes } from "./preview.js";
import { review } from "./saving.js";
import { draw, follow } from "./sentences.js";

const GONE = 410;
const ENDINGS = { english: "format", xml: "xml", sql: "sql" };

let columns = [];
let formats = [];
let subject; // A source or some examples.
let sample;
let opened; // The saved format that the drafts began from, if any.
let drafts = [];
let kept = ""; // The draft that can be had again, so that leaving loses nothing.
let current; // The sentences of the last draft.
let queue = Promise.resolve();

/** Steps take turns, since each starts from the draft that the one before it left. */
const step = (work) => (queue = queue.then(() => attempt(work)));
const isUnsaved = () => byId("english").value !== kept;
const mayLeave = () => !isUnsaved() || confirm("Discard the changes that are not saved?");
const say = (text) => (byId("status").textContent = text);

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

async function open(wanted, name) {
  try {
    if (!mayLeave()) return;
    say("Reading…");
    await load();
    const saved = formats.find((format) => format.name === name);
    const drawn = await call("samples", { ...wanted, infer: !saved });
    const view = await call("preview", { english: (saved ?? drawn).english, sample: drawn.sample });
    [subject, opened, sample, drafts, kept] = [wanted, saved, drawn.sample, [], view.english];
    drawShapes(drawn);
    show(view);
  } finally {
    say("");
    drawChoices();
  }
}

async function view(revision) {
  const ask = () => call("preview", { english: drafts.at(-1), sample, ...revision });
  return ask().catch(async (error) => {
    if (error.status !== GONE) throw error;
    ({ sample } = await call("samples", { ...subject, infer: false }));
    return ask();
  });
}

const revise = (revision) => step(async () => show(await view(revision)));

function drawSentences(passage) {
  current = passage;
  draw(byId("sentences"), passage, (edit, text) => step(() => change(edit, text)));
}

/** A word that is refused goes back to what it was, so that the page shows what would be saved. */
async function change(edit, text) {
  const changed = await view({ edit, text }).catch((error) => {
    drawSentences(current);
    throw error;
  });
  follow(edit, changed.moved);
  show(changed);
}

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
  return drafts.at(-1);
}

async function download() {
  const notation = byId("download").value;
  byId("download").value = "";
  const column = subject.source?.column;
  const { text } = await call("export", { english: await finished(), notation, column });
  const href = URL.createObjectURL(new Blob([text, "\n"]));
  const name = `${opened?.name ?? column ?? "examples"}.${ENDINGS[notation]}`;
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function save() {
  review({ english: await finished(), source: subject.source, opened }, noteSaved);
}

async function noteSaved(saved, isEnforced) {
  [opened, kept] = [saved, drafts.at(-1)];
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
byId("format").onchange = ({ target: { value } }) => {
  const { table, column } = columns.find((c) => c.format === value) ?? {};
  step(() => open(subject ?? (table ? { source: { table, column } } : {}), value));
};
byId("paste").onclick = () => byId("pasting").showModal();
byId("pasting").onsubmit = ({ submitter }) => {
  const examples = byId("examples").value.split("\n").filter(Boolean);
  if (submitter.value === "use") step(() => open({ examples }));
};
byId("english").onchange = ({ target }) => revise({ english: target.value });
byId("undo").onclick = () => step(undo);
byId("download").onchange = () => step(download);
byId("review").onclick = () => step(save);
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

step(() => load().then(() => drawChoices()));
