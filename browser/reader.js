// Decides what may leave the page: every submission and every question is made here.

const TEXT_TYPES = ["text", "email", "tel", "url", "search", "number", "textarea", "select-one"];
const LONGEST_VALUE = 200; // Longer text is prose, which no one enters twice.
const WIDEST_BOX = 6; // Characters. A box is one of several inputs that hold one number.
const LONG_NUMBER = /(\p{N}[^\p{L}\p{N}]*){9}/u; // A date has eight digits.

/** @param {Field} field */
const sizeOf = (field) => ("maxLength" in field ? field.maxLength : -1);

/** @param {Field | undefined} field */
const holdsDigits = (field) => field?.localName === "input" && /^\p{N}{2,6}$/u.test(field.value);

/**
 * Whether two neighbours may be boxes: both are small, or they are named like "n1" and "n2".
 * @param {Field | undefined} one
 * @param {Field | undefined} other
 */
function areBoxes(one, other) {
  if (!one || !other) return false;
  const [stem, otherStem] = [one, other].map((field) => nameOf(field).replace(/\d+/g, ""));
  const isSmall = [one, other].map(sizeOf).every((size) => size > 0 && size <= WIDEST_BOX);
  return isSmall || stem === otherStem;
}

class Reader {
  #list;
  #secrets;
  /** A field stays secret though its label goes. @type {WeakSet<Field>} */
  #closed = new WeakSet();

  /** @param {SecretList} list */
  constructor(list) {
    this.#list = list;
    this.#secrets = new Secrets(list);
  }

  /** What to report of a form, if anything. @param {HTMLFormElement} form */
  submission(form) {
    const readable = this.#readable(textFieldsOf(form));
    if (!readable.some((field) => field.value.trim())) return undefined;
    return { path: this.#pathOf(form), fields: Object.fromEntries(readable.map(entryOf)) };
  }

  /** What to ask about a field, if it may be filled. @param {Field} field */
  question(field) {
    const form = formOf(field);
    if (!form || !this.isFillable(field)) return undefined;
    const fields = textFieldsOf(form);
    // A card's number that is unfinished or mistyped passes no check, so its looks must do.
    /** @param {Field} one */
    const mayBeUnfinished = (one) => {
      const neighbours = [-1, 1].map((step) => fields[fields.indexOf(one) + step]);
      const isPiece = neighbours.some((other) => areBoxes(one, other) || holdsDigits(other));
      return LONG_NUMBER.test(one.value) || (holdsDigits(one) && isPiece);
    };
    const filled = this.#readable(fields)
      .filter((one) => nameOf(one) !== nameOf(field) && !mayBeUnfinished(one))
      .map(entryOf)
      .filter(([, value]) => value);
    const typed = isSelect(field) ? "" : field.value;
    if (typed.length > LONGEST_VALUE || this.#secrets.isValue(typed)) return undefined;
    const path = this.#pathOf(form);
    return { path, field: nameOf(field), filled: Object.fromEntries(filled), typed };
  }

  /** @param {Field} field */
  isFillable(field) {
    const form = formOf(field);
    const isOpen = form && this.#open(textFieldsOf(form)).includes(field);
    return isOpen && !field.matches(":disabled, [readonly]") && isInSight(field);
  }

  /**
   * The server cannot see a secret behind a hash, so what comes back is checked too.
   * @param {Field} field
   * @param {string} value
   */
  mayOffer(field, value) {
    const [isSecret] = this.#secrets.among([[nameOf(field), value]]);
    return !isSecret && (!isSelect(field) || Boolean(optionFor(field, value)));
  }

  /** Those of a form's fields whose values may be sent. @param {Field[]} fields */
  #readable(fields) {
    const holdsSecret = this.#secrets.among(fields.map(entryOf));
    return this.#open(fields).filter(
      (field) => field.value.length <= LONGEST_VALUE && !holdsSecret[fields.indexOf(field)],
    );
  }

  /** Those of a form's fields that are shown, and ask no secret. @param {Field[]} fields */
  #open(fields) {
    for (const [at, field] of fields.entries()) {
      const captions = captionsOf(field);
      // Often only the first of the boxes has a label.
      const before = fields[at - 1];
      const goesOn = before && areBoxes(before, field) && !captions.some(hasWords);
      if (goesOn && this.#closed.has(before)) this.#closed.add(field);
      if (this.#asksSecret(field, captions)) this.#closed.add(field);
      for (const sizes of this.#list.boxes) {
        const row = fields.slice(at, at + sizes.split(" ").length);
        if (row.map(sizeOf).join(" ") === sizes) for (const box of row) this.#closed.add(box);
      }
    }
    return fields.filter((field) => !this.#closed.has(field) && nameOf(field) && isShown(field));
  }

  /**
   * @param {Field} field
   * @param {string[]} captions
   */
  #asksSecret(field, captions) {
    const { autocomplete, pincode } = this.#list;
    // A field that has no setting of its own takes its form's.
    const setting = [field, formOf(field)]
      .map((element) => element?.getAttribute("autocomplete"))
      .find(Boolean);
    const tokens = setting?.split(/\s+/) ?? [];
    const names = [field.name, field.id, ...tokens];
    const isAddress = new RegExp(pincode.addressNames, "i").test(names.join());
    const texts = captions.map((text) => (isAddress ? text.replace(/\bpin\b/gi, "") : text));
    const example = field.getAttribute("placeholder")?.replace(/[x#*_\u2022]/gi, "0") ?? "";
    return (
      isPassword(field) ||
      sizeOf(field) === 1 || // One digit of a code.
      nameOf(field).includes("@") || // The name itself would give someone away.
      tokens.some((token) => wholly(autocomplete).test(token)) ||
      [...names, ...texts, ...groupCaptionsOf(field)].some((text) => this.#secrets.isName(text)) ||
      this.#secrets.isValue(example)
    );
  }

  /**
   * The form's address within its site, with "*" for whatever may name a person or a thing, such
   * as "ann" and "17" in "/users/ann/orders/17". The query and the fragment are left out.
   * @param {HTMLFormElement} form
   */
  #pathOf(form) {
    const { personal, beforePersonal, pages } = this.#list.paths;
    const isPersonal = new RegExp(anyOf(personal), "i");
    /** @param {string} text */
    const tells = (text) => isPersonal.test(text) || isScrambled(text);
    const steps = location.pathname.split("/").map((step, at, all) => {
      const isSomeone = wholly(beforePersonal).test(all[at - 1] ?? "") && !wholly(pages).test(step);
      return step && (isSomeone || tells(step)) ? "*" : step;
    });
    const name = form.getAttribute("name") || form.getAttribute("id");
    const place = [...rootOf(form).querySelectorAll("form")].indexOf(form);
    return `${steps.join("/")}#${name && !tells(name) ? name : place}`;
  }
}

/** Whether the case changes as often as in a token such as "xKqPzWmTab". @param {string} text */
const isScrambled = (text) =>
  (text.match(/[a-z][A-Z]/g)?.length ?? 0) >= Math.max(2, text.length / 6);

/** @param {HTMLFormElement} form */
const textFieldsOf = (form) =>
  fieldsIn(form).filter((field) => TEXT_TYPES.includes(field.type) || field.type === "password");

/** @type {(field: Field) => Entry} */
const entryOf = (field) => [nameOf(field), field.value.trim()];
