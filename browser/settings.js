// What the plug-in keeps, shared by its worker and its popup.

const DEFAULTS = { server: "", token: "", mode: "private", sites: [] };
const HASHING = "hashing ";

const storage = chrome.storage.local;
const readSettings = () => storage.get(DEFAULTS);

const hashingStore = {
  get: async (key) => (await storage.get(HASHING + key))[HASHING + key],
  set: (key, value) => storage.set({ [HASHING + key]: value }),
  clear: async () =>
    storage.remove(Object.keys(await storage.get()).filter((key) => key.startsWith(HASHING))),
};

/** The browser grants a host with all its ports. The worker tells the ports apart. */
function patternOf(origin) {
  const { protocol, hostname } = new URL(origin);
  return `${protocol}//${hostname}/*`;
}
