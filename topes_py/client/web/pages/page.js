// What the pages share: the token, calls to the API, and making elements.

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
  if (event.target.localName !== "select" || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  event.target.showPicker();
});

export const byId = (id) => document.getElementById(id);

/** Children that are strings stay text. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A button that goes when it is clicked. A double click must not reach the next in its place. */
export const vanishing = (text, properties, act) =>
  element("button", { ...properties, onclick: ({ detail }) => detail > 1 || act() }, text);

export const percent = (share) =>
  share > 0 && share < 0.001
    ? "<0.1%"
    : share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function shareCells(share) {
  const bar = element("div", { className: "share" });
  bar.style.width = `${100 * share}%`;
  return [
    element("td", { className: "track" }, bar),
    element("td", { className: "number" }, percent(share)),
  ];
}

export async function call(route, body, method = body ? "POST" : "GET") {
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

/** Does the work, and shows what went wrong, if anything. */
export async function attempt(work, alert = byId("problem")) {
  try {
    await work();
    alert.textContent = "";
  } catch ({ message, detail, hint }) {
    const sentence = `${message[0].toUpperCase()}${message.slice(1)}.`;
    alert.textContent = [sentence, detail, hint].filter(Boolean).join(" ");
  }
}
