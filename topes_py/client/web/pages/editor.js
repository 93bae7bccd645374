// The editor's state: what it is looking at, and the drafts so far, each in English.

import { attempt, byId, call, element } from "./page.js";
import { drawPreview, drawShapes } from "./preview.js";
import { review } from "./saving.js";
import { draw } from "./sentences.js";

const GONE = 410;
const ENDINGS = { english: "format", xml: "xml", sql: "sql" };

let columns = [];
let formats = [];
let subject; // A source or some examples.
let sample;
let opened; // The saved format that the drafts began from, if any.
let drafts = [];
let kept; // The draft that can be had again, so that leaving loses nothing.
let current; // The sentences of the last draft.
let queue = Promise.resolve();

/** Steps take turns, since each starts from the draft that the one before it left. */
const step = (work) => (queue = queue.then(() => attempt(work)));
const isUnsaved = () => drafts.at(-1) !== kept;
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

async function view(change) {
  const ask = () => call("preview", { english: drafts.at(-1), sample, ...change });
  return ask().catch(async (error) => {
    if (error.status !== GONE) throw error;
    ({ sample } = await call("samples", { ...subject, infer: false }));
    return ask();
  });
}

const revise = (change) => step(async () => show(await view(change)));

/** A word that is refused goes back to what it was, so that the page shows what would be saved. */
function drawSentences(passage) {
  current = passage;
  draw(byId("sentences"), passage, (edit, text) =>
    step(() =>
      view({ edit, text }).then(show, (error) => {
        drawSentences(current);
        throw error;
      }),
    ),
  );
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

async function download() {
  const notation = byId("download").value;
  byId("download").value = "";
  const column = subject.source?.column;
  const { text } = await call("export", { english: drafts.at(-1), notation, column });
  const href = URL.createObjectURL(new Blob([text, "\n"]));
  const name = `${opened?.name ?? column ?? "examples"}.${ENDINGS[notation]}`;
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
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
byId("review").onclick = () =>
  queue.then(() => review({ english: drafts.at(-1), source: subject.source, opened }, noteSaved));
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

step(() => load().then(() => drawChoices()));
