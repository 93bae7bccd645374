// Draws what the sample looks like, and how the format fares on it.

/** @import { Misfit, Preview, Sample, Shape } from "./types.js" */
import { byId, counted, element, percent, shareCells, vanishing } from "./page.js";

/** @param {Shape} shape */
const shapeRow = ({ shape, share, example }) =>
  element(
    "tr",
    {},
    element("td", {}, element("code", {}, example)),
    element("td", { className: "quiet" }, element("code", {}, shape)),
    ...shareCells(share),
  );

/** @param {Sample} sample */
export function drawShapes({ rows, shapes }) {
  byId("size").textContent = counted(rows, "row");
  byId("shapes").replaceChildren(...shapes.map(shapeRow));
}

/**
 * @param {Preview} preview
 * @param {(value: string) => void} accept
 */
export function drawPreview({ rows, misfits, more }, accept) {
  const verdicts = Object.entries(rows);
  const total = verdicts.reduce((sum, [, count]) => sum + count, 0);
  byId("checked").textContent = `${counted(total, "row")} checked`;
  byId("bar").replaceChildren(...verdicts.filter(([, count]) => count).map(stretch));
  byId("verdicts").replaceChildren(
    ...verdicts.map(([verdict, count]) =>
      element("span", { className: verdict }, `${percent(count / (total || 1))} ${verdict}`),
    ),
  );
  const list = byId("misfits");
  const position = [...list.children].findIndex((child) => child.contains(document.activeElement));
  list.replaceChildren(...misfits.map((misfit) => item(misfit, accept)));
  if (position >= 0) {
    const next = list.children[position] ?? list.lastElementChild;
    (next?.querySelector("button") ?? byId("review")).focus();
  }
  const rest = more ? `And ${counted(more, "other value")}.` : "";
  const none = total ? "Every value checked fits." : "There are no values to check.";
  byId("more").textContent = misfits.length ? rest : none;
}

/** @param {[verdict: string, count: number]} tally */
function stretch([verdict, count]) {
  const made = element("div", { className: verdict });
  made.style.flexGrow = String(count);
  return made;
}

/**
 * @param {Misfit} misfit
 * @param {(value: string) => void} accept
 */
function item({ value, count, verdict, reason, marked: [before, fault, after] }, accept) {
  const ariaLabel = `Accept ${before}${fault}${after}`;
  return element(
    "li",
    { className: verdict },
    element("code", { title: verdict }, before, element("mark", {}, fault), after),
    element("span", {}, reason),
    element("small", {}, counted(count, "row")),
    vanishing("Accept", { ariaLabel }, () => accept(value)),
  );
}
