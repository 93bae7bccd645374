// Tells secrets from other text, by the list in secrets.json, which explains its parts.
// sql/79_form_secrets.sql does the same job on the server.

// Between the words of "userSSN2", "SSNField" or "card_no".
const GAP = new RegExp(
  "(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])" +
    "|(?<=[A-Za-z])(?=[0-9])|(?<=[0-9])(?=[A-Za-z])|[\\x01-/:-@[-`{-~]+",
  "g",
);
const LETTER = "[a-z\\u00c0-\\u024f]";
const LONGEST_PIECE = 8; // Characters of a secret in one of several inputs.

/** @type {Record<string, (code: string) => boolean>} */
const CHECKS = {
  // Each second digit from the right is doubled, and the digits are added.
  luhn(code) {
    const worths = Array.from(code, Number)
      .toReversed()
      .map((digit, place) => (place % 2 ? ((digit * 2) % 10) + Math.floor(digit / 5) : digit));
    return code.length >= 13 && worths.reduce((sum, worth) => sum + worth) % 10 === 0;
  },
  // The first four go last, and "a" is written as 10, "b" as 11, and so on.
  mod97(code) {
    const digits = Array.from(code.slice(4) + code.slice(0, 4), (symbol) => parseInt(symbol, 36));
    return code.length >= 15 && BigInt(digits.join("")) % 97n === 1n;
  },
};

/** @param {string[]} patterns */
const anyOf = (patterns) => `(?:${patterns.join("|")})`;

/** @param {string[]} patterns */
const wholly = (patterns) => new RegExp(`^${anyOf(patterns)}$`, "i");

/** Wide digits and no-break spaces become the usual ones. @param {string} text */
const plainly = (text) => text.normalize("NFKC").trim().toLowerCase();

/** What stands for a value when it is joined to its neighbours. @param {string} value */
const pieceOf = (value) => (value.length > LONGEST_PIECE ? "*" : plainly(value));

/** @param {string} text */
const unaccented = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize();

class Secrets {
  #fragments;
  #words;
  #innocentNames;
  #shortest;
  #shapes;
  #innocentValues;
  #pincode;

  /** @param {SecretList} list */
  constructor({ names, values, pincode }) {
    this.#fragments = Object.values(names.fragments)
      .flat()
      .flatMap((fragment) => [fragment, unaccented(fragment)])
      .map((fragment) => fragment.replaceAll(" ", ""));
    const words = anyOf(Object.values(names.words).flat());
    const affixed = `${anyOf(names.prefixes)}?${words}${anyOf(names.suffixes)}?`;
    this.#words = new RegExp(`(?<!${LETTER})${affixed}(?!${LETTER})`);
    this.#innocentNames = new RegExp(anyOf(names.innocent), "g");
    this.#shortest = values.shortest;
    this.#shapes = values.shapes.map(({ pattern, check }) => ({
      starts: new RegExp(`(?=(${pattern}))`, "g"), // Matches may overlap.
      passes: check ? CHECKS[check] : undefined,
    }));
    this.#innocentValues = new RegExp(anyOf(values.innocent), "g");
    this.#pincode = { name: new RegExp(pincode.name, "i"), postcode: new RegExp(pincode.postcode) };
  }

  /** Whether a field's name or label says that it holds a secret. @param {string} name */
  isName(name) {
    const spaced = name.normalize("NFKC").replace(GAP, " ").toLowerCase();
    const words = spaced.replace(this.#innocentNames, "-").trim();
    const joined = words.replaceAll(" ", "");
    return this.#fragments.some((fragment) => joined.includes(fragment)) || this.#words.test(words);
  }

  /** Whether a value has a secret anywhere in it. @param {string} value */
  isValue(value) {
    return value.length >= this.#shortest && !this.#spans(plainly(value)).next().done;
  }

  /**
   * For each entry, whether its value is a secret, or a piece of one with its neighbours.
   * @param {Entry[]} entries
   */
  among(entries) {
    const spans = [...this.#spans(entries.map(([, value]) => pieceOf(value)).join(" "))];
    let next = 0;
    return entries.map(([name, value]) => {
      const [from, to] = [next, next + pieceOf(value).length];
      next = to + 1;
      return (
        this.isValue(value) ||
        (this.#pincode.name.test(name) && !this.#pincode.postcode.test(value)) ||
        spans.some(({ start, end }) => start < to && from < end)
      );
    });
  }

  /** Where the secrets are in a text in small letters. @param {string} text */
  *#spans(text) {
    const suspect = text.replace(this.#innocentValues, (found) => "*".repeat(found.length));
    for (const { starts, passes } of this.#shapes) {
      for (const { 1: hit = "", index: start } of suspect.matchAll(starts)) {
        if (!passes) {
          yield { start, end: start + hit.length };
          continue;
        }
        // Another number may follow, as in "4111 1111 1111 1111 12/29", so each group may be last.
        let code = "";
        for (const { 0: group, index } of hit.matchAll(/[a-z0-9]+/g)) {
          code += group;
          if (passes(code)) yield { start, end: start + index + group.length };
        }
      }
    }
  }
}
