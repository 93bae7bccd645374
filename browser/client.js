// Talks to the server. In the hashed mode, it sends keyed hashes in place of values, and keeps the
// key and the values in a store.

const MOST_ASKED = 100; // For when the server cannot narrow the list by all that is typed.

class Client {
  /**
   * @param {Account} account
   * @param {Store} store
   */
  constructor({ server, token, mode = "private" }, store) {
    this.server = server;
    this.token = token;
    this.store = store;
    this.space = mode;
    this.isHashed = mode === "hashed";
  }

  /**
   * @param {string} origin
   * @param {Question} question
   */
  async suggest(origin, { path, field, filled, typed }) {
    // Until a number is whole, nothing tells a card's from any other. So no digit is sent.
    const prefix = this.isHashed ? "" : typed.replace(/\p{N}.*/su, "");
    const found = await this.call("suggestions", {
      form: formName(origin, path),
      field,
      filled: this.isHashed ? await this.#hashed(filled) : filled,
      prefix,
      top: prefix === typed && !this.isHashed ? undefined : MOST_ASKED,
      space: this.space,
    });
    if (this.isHashed) {
      for (const one of found) one.value = (await this.store.get(one.value)) ?? "";
    }
    return found.filter(({ value }) => value.toLowerCase().startsWith(typed.toLowerCase()));
  }

  /**
   * @param {string} origin
   * @param {Submission} submission
   */
  async report(origin, { path, fields }) {
    const sent = this.isHashed ? await this.#hashed(fields) : fields;
    for (const [name, value] of Object.entries(fields)) {
      const hash = sent[name];
      if (hash && hash !== value) await this.store.set(hash, value);
    }
    const form = formName(origin, path);
    await this.call("submissions", { form, fields: sent, space: this.space });
  }

  async forget() {
    await this.store.clear();
    await this.call("forget", {});
  }

  /**
   * @template {keyof Answers} Route
   * @param {Route} route
   * @param {object} body
   * @returns {Promise<Answers[Route]>}
   */
  async call(route, body) {
    const response = await fetch(`${this.server.replace(/\/$/, "")}/api/foam/${route}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
      credentials: "omit",
      keepalive: route === "submissions", // The page is about to go.
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.message);
    return answer;
  }

  /** @param {Values} fields */
  async #hashed(fields) {
    const key = await this.#key();
    /** @type {(entry: Entry) => Promise<Entry>} */
    const hashed = async ([name, value]) => [
      name,
      value && new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8(value))).toHex(),
    ];
    return Object.fromEntries(await Promise.all(Object.entries(fields).map(hashed)));
  }

  async #key() {
    // Two first requests must not make two keys.
    const secret = await navigator.locks.request("topes key", async () => {
      const known = await this.store.get("key");
      if (known) return known;
      const made = crypto.getRandomValues(new Uint8Array(32)).toHex();
      await this.store.set("key", made);
      return made;
    });
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    return crypto.subtle.importKey("raw", utf8(secret), algorithm, false, ["sign"]);
  }
}

/**
 * The slash ends the origin, whatever the page says its path is.
 * @type {(origin: string, path: string) => string}
 */
const formName = (origin, path) => `${origin}/${path.replace(/^\//, "")}`;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
