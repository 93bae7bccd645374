// What the pages share: the token, calls to the API, and making elements.

/** @import { ById, Call, Problem } from "./types.js" */

// A link's fragment reaches no log. It is moved out of the address, so that it is not passed on.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  sessionStorage.token = token;
  history.replaceState(null, "", location.pathname);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

// A choice takes effect at once, so an arrow key must not make one unseen.
addEventListener("keydown", (event) => {
  if (!(event.target instanceof HTMLSelectElement && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  event.target.showPicker();
});

export const byId = /** @type {ById} */ (document.getElementById.bind(document));

/**
 * Children that are strings stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A button that goes when it is clicked. A double click must not reach the next in its place.
 * @param {string} text
 * @param {Partial<HTMLButtonElement>} properties
 * @param {() => unknown} act
 */
export const vanishing = (text, properties, act) =>
  element("button", { ...properties, onclick: ({ detail }) => detail > 1 || act() }, text);

/** @param {number} share */
export const percent = (share) =>
  share > 0 && share < 0.001
    ? "<0.1%"
    : share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share */
export function shareCells(share) {
  const bar = element("div", { className: "share" });
  bar.style.width = `${100 * share}%`;
  return [
    element("td", { className: "track" }, bar),
    element("td", { className: "number" }, percent(share)),
  ];
}

/** @type {Call} */
export const call = request;

/**
 * @param {string} route
 * @param {object} [body]
 */
async function request(route, body, method = body ? "POST" : "GET") {
  const response = await fetch(`api/${route}`, {
    method,
    headers: {
      Authorization: `Bearer ${sessionStorage.token}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("the server does not answer");
  });
  const answer = await response.json().catch(() => ({ message: "the server failed" }));
  if (response.ok) return answer;
  throw Object.assign(new Error(), answer, { status: response.status });
}

/** @type {(error: unknown) => Problem} */
export const problemOf = (error) => (error instanceof Error ? error : new Error(String(error)));

/**
 * Does the work, and shows what went wrong, if anything.
 * @param {() => unknown} work
 */
export async function attempt(work, alert = byId("problem")) {
  try {
    await work();
    alert.textContent = "";
  } catch (error) {
    const { message, detail, hint } = problemOf(error);
    const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
    alert.textContent = [sentence, detail, hint].filter(Boolean).join(" ");
  }
}
