// Runs the filler on the sites where it is turned on, and carries its requests to the server.

importScripts("client.js", "settings.js");

/** @param {string} name */
const readJson = async (name) => (await fetch(name)).json();

async function register() {
  const { sites } = await readSettings();
  if (!sites.length) return chrome.scripting.unregisterContentScripts();
  const js = [...(await readJson("filler.json")), "content.js"];
  const matches = [...new Set(sites.map(patternOf))];
  /** @type {chrome.scripting.RegisteredContentScript[]} */
  const scripts = [{ id: "filler", js, matches, runAt: "document_start" }];
  const [known] = await chrome.scripting.getRegisteredContentScripts();
  await chrome.scripting[known ? "updateContentScripts" : "registerContentScripts"](scripts);
}

/**
 * The origin comes from the browser, so that no page can pose as another site.
 * @param {Message} message
 * @param {chrome.runtime.MessageSender} sender
 */
async function serve(message, { origin = "", frameId }) {
  if (message.action === "secrets") return readJson("secrets.json");
  const settings = await readSettings();
  if (frameId !== 0 || !settings.sites.includes(origin)) throw new Error("off for this site");
  const client = new Client(settings, hashingStore);
  if (message.action === "report") return client.report(origin, message.details);
  return client.suggest(origin, message.details);
}

const registerInTurn = () => navigator.locks.request("register", register);
chrome.runtime.onInstalled.addListener(registerInTurn);
storage.onChanged.addListener((changes) => changes.sites && registerInTurn());
chrome.runtime.onMessage.addListener((message, sender, reply) => {
  serve(message, sender).then(
    (answer) => reply({ answer }),
    (error) => reply({ error: error.message }),
  );
  return true; // The reply comes later.
});
