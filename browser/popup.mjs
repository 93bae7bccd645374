// The plug-in's popup: the account, the mode, and the switch for this site.

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const modes = [...byId("modes").querySelectorAll("input")];

const settings = await readSettings();
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const site = tab?.url?.startsWith("http") ? new URL(tab.url).origin : "";

/**
 * A handler that shows what the work returns, or why it failed.
 * @type {(work: () => Promise<string>) => (event: Event) => Promise<void>}
 */
const telling = (work) => async (event) => {
  if (event.type === "submit") event.preventDefault();
  byId("status").textContent = await work().catch((error) => `Failed: ${error.message}.`);
};

async function turn() {
  const box = byId("on");
  const others = settings.sites.filter((other) => other !== site);
  const save = () => storage.set({ sites: box.checked ? [...others, site] : others });
  // The browser's question can close this popup, so the choice is saved without waiting for it.
  const saving = save();
  box.checked &&= await chrome.permissions.request({ origins: [patternOf(site)] });
  await saving.then(save);
  return box.checked ? "On. Reload the page to begin." : "Off for this site.";
}

async function connect() {
  const server = new URL(byId("server").value).origin;
  const account = { server, token: byId("token").value.trim() };
  if (!/^https:|^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(server)) {
    throw new Error("a server on another machine needs https");
  }
  const { user } = await new Client(account, hashingStore).call("whoami", {});
  await storage.set(account);
  return `Connected as ${user}.`;
}

async function forget() {
  if (!confirm("Erase all that you have entered, here and on the server?")) return "";
  await new Client(await readSettings(), hashingStore).forget();
  return "All that you entered is erased.";
}

if (site) byId("site").textContent = new URL(site).host;
Object.assign(byId("on"), { disabled: !site, checked: settings.sites.includes(site) });
byId("server").value = settings.server;
byId("token").value = settings.token;
for (const mode of modes) {
  mode.checked = mode.value === settings.mode;
  mode.onchange = () => storage.set({ mode: mode.value });
}

byId("on").onchange = telling(turn);
byId("account").onsubmit = telling(connect);
byId("forget").onclick = telling(forget);
