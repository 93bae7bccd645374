// The dialog that shows what a save would change, and saves.

/** @import { Change, Changes, Column, Proposal, Saved } from "./types.js" */
import { attempt, byId, call, counted, element, problemOf } from "./page.js";

const dialog = byId("saving");
const alert = byId("refusal");
const CONFLICT = 409;

/**
 * `opened` is the saved format that the draft began from. `done` gets the one that is saved.
 * @param {{ english: string, source?: Column, opened?: Saved }} draft
 * @param {(saved: Saved, isEnforced: boolean) => Promise<void>} done
 */
export function review({ english, source, opened }, done) {
  let seen = opened; // The saved format that the user knows they would replace.
  /** What the changes on show were counted for. @type {Proposal} */
  let reviewed;
  const proposal = () => {
    const name = byId("name").value.trim();
    return { name, english, source, replacing: seen?.name === name ? seen.english : null };
  };

  async function showChanges() {
    const asked = (reviewed = proposal());
    byId("save").disabled = true;
    byId("changes").textContent = "Checking every row…";
    try {
      const columns = await call("changes", asked);
      if (asked === reviewed) byId("changes").replaceChildren(...columns.flatMap(drawChanges));
    } catch (error) {
      byId("changes").textContent = "The rows could not be checked.";
      throw error;
    } finally {
      if (asked === reviewed) byId("save").disabled = false;
    }
  }

  async function save() {
    const { name, replacing } = proposal();
    byId("save").disabled = true; // Enforcing reads every row, which can take a while.
    try {
      const enforce = byId("enforce").value;
      const saved = await call("formats", { ...proposal(), enforce });
      dialog.close();
      await done({ name, ...saved }, enforce !== "no");
    } catch (error) {
      if (problemOf(error).status !== CONFLICT) throw error;
      seen = (await call("formats")).find((format) => format.name === name);
      byId("theirs").textContent = seen?.english ?? "It has been dropped.";
      byId("save").textContent = "Replace it with mine";
      await showChanges();
      const message = replacing ? problemOf(error).message : `there is already a format "${name}"`;
      const hint = "Nothing was saved. This is how it stands:";
      throw Object.assign(new Error(message), { hint });
    } finally {
      byId("save").disabled = false;
    }
  }

  function clearConflict() {
    alert.textContent = byId("theirs").textContent = "";
    byId("save").textContent = "Save";
  }

  byId("name").value = opened?.name ?? source?.column ?? "";
  byId("enforce").value = "no";
  byId("enforcing").hidden = !source;
  clearConflict();
  byId("name").oninput = () => {
    seen = opened;
    clearConflict();
    if (proposal().replacing !== reviewed.replacing) attempt(showChanges, alert);
  };
  dialog.onsubmit = (event) => {
    if (event.submitter?.getAttribute("value") !== "save") return;
    event.preventDefault();
    attempt(save, alert);
  };
  dialog.showModal();
  attempt(showChanges, alert);
}

/** @param {Changes} changes */
const drawChanges = ({ table, column, changes }) => [
  element("h3", {}, `${table}.${column}`),
  ...(changes.length ? changes.map(drawChange) : ["No row would change its verdict."]),
];

/** @param {Change} change */
const drawChange = ({ was, now, count, examples }) =>
  element(
    "details",
    { className: now, open: now === "invalid" },
    element("summary", {}, `${counted(count, "row")} would go from ${was} to ${now}`),
    element("pre", {}, examples.join("\n")),
  );
