// The start of foam.js, which is the filler for a site to include in place of the plug-in.

const { src, dataset } = document.currentScript;
const prefix = `topes ${dataset.token.slice(0, 8)} `; // People may share a browser.

const client = new Client(
  { server: new URL(".", src).href, token: dataset.token, mode: dataset.mode },
  {
    get: (key) => localStorage.getItem(prefix + key),
    set: (key, value) => localStorage.setItem(prefix + key, value),
    clear() {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
      for (const key of own) localStorage.removeItem(key);
    },
  },
);

watchForms({
  secrets: async () => SECRET_LIST, // The server writes it in.
  suggest: (question) => client.suggest(location.origin, question),
  report: (submission) => client.report(location.origin, submission),
});
window.topes = { forget: () => client.forget() };
