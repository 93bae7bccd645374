// Talks to the server. In the hashed mode, it sends keyed hashes in place of values, and keeps the
// key and the values in `store`, which can `get`, `set` and `clear`.

const MOST_ASKED = 100; // For when the server cannot narrow the list by all that is typed.

class Client {
  constructor({ server, token, mode = "private" }, store) {
    Object.assign(this, { server, token, store, space: mode, isHashed: mode === "hashed" });
  }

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
      for (const suggestion of found) suggestion.value = await this.store.get(suggestion.value);
    }
    return found.filter(({ value }) => value?.toLowerCase().startsWith(typed.toLowerCase()));
  }

  async report(origin, { path, fields }) {
    const sent = this.isHashed ? await this.#hashed(fields) : fields;
    for (const [name, value] of Object.entries(fields)) {
      if (sent[name] !== value) await this.store.set(sent[name], value);
    }
    const form = formName(origin, path);
    await this.call("submissions", { form, fields: sent, space: this.space });
  }

  async forget() {
    await this.store.clear();
    await this.call("forget", {});
  }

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

  async #hashed(fields) {
    const key = await this.#key();
    const hash = async (value) => hex(await crypto.subtle.sign("HMAC", key, utf8(value)));
    const entry = async ([name, value]) => [name, value && (await hash(value))];
    return Object.fromEntries(await Promise.all(Object.entries(fields).map(entry)));
  }

  async #key() {
    // Two first requests must not make two keys.
    const secret = await navigator.locks.request("topes key", async () => {
      const known = await this.store.get("key");
      const secret = known ?? hex(crypto.getRandomValues(new Uint8Array(32)));
      if (!known) await this.store.set("key", secret);
      return secret;
    });
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    return crypto.subtle.importKey("raw", utf8(secret), algorithm, false, ["sign"]);
  }
}

/** The slash ends the origin, whatever the page says its path is. */
const formName = (origin, path) => `${origin}/${path.replace(/^\//, "")}`;

const utf8 = (text) => new TextEncoder().encode(text);

const hex = (bytes) =>
  [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
