// The start of foam.js, which is the filler for a site to include in place of the plug-in.

const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
const { token, mode } = dataset;
if (!token) throw new Error("the script element of foam.js needs a data-token");
const prefix = `topes ${token.slice(0, 8)} `; // People may share a browser.

const client = new Client(
  { server: new URL(".", src).href, token, mode },
  {
    get: async (key) => localStorage.getItem(prefix + key),
    set: async (key, value) => localStorage.setItem(prefix + key, value),
    async clear() {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
      for (const key of own) localStorage.removeItem(key);
    },
  },
);

watchForms({
  secrets: async () => SECRET_LIST,
  suggest: (question) => client.suggest(location.origin, question),
  report: (submission) => client.report(location.origin, submission),
});
Object.assign(window, { topes: { forget: () => client.forget() } });
