// What the plug-in keeps, shared by its worker and its popup.

/** @type {Settings} */
const DEFAULTS = { server: "", token: "", mode: "private", sites: [] };
const HASHING = "hashing ";

const storage = chrome.storage.local;
/** @type {() => Promise<Settings>} */
const readSettings = () => storage.get(DEFAULTS);

/** @type {Store} */
const hashingStore = {
  get: async (key) => /** @type {Values} */ (await storage.get(HASHING + key))[HASHING + key],
  set: (key, value) => storage.set({ [HASHING + key]: value }),
  clear: async () =>
    storage.remove((await storage.getKeys()).filter((key) => key.startsWith(HASHING))),
};

/**
 * The browser grants a host with all its ports. The worker tells the ports apart.
 * @param {string} origin
 */
function patternOf(origin) {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}
