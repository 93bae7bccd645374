// Shows suggestions where the page cannot read them.
//
// They are in a closed shadow root, as generated content, which window.find does not search. The
// font is one that a page cannot replace with its own to see which letters are fetched.

const OVERLAY_STYLE = `
  :host { all: initial !important; position: absolute !important; }
  [popover] {
    inset: auto; box-sizing: border-box; margin: 0; padding: 4px; overflow: hidden;
    border: 1px solid #c9ced9; border-radius: 7px; box-shadow: 0 6px 20px #0002;
    background: #fff; color: #1b2130; font: 14px/1.4 system-ui;
  }
  [role=option] {
    display: flex; align-items: center; gap: 12px; padding: 4px 8px; border-radius: 4px;
    cursor: pointer;
  }
  [role=option]:hover, [aria-selected=true] { background: #e7edfa; }
  [role=option]::before {
    content: attr(data-text); flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: pre;
  }
  [role=option]::after { content: attr(data-note); color: #626b7f; font-size: 12px; }
  .inline { padding: 0; border: 0; border-radius: 4px; box-shadow: none; pointer-events: none; }
  .inline [role=option] { height: 100%; padding-block: 0; background: #fff4c2; }
  .inline [role=option]::after {
    padding: 0 5px; border: 1px solid; border-radius: 4px; pointer-events: auto;
  }
`;
// In pixels. No width depends on the text, since a page can measure it.
const NARROWEST_MENU = 180;
const NARROWEST_INLINE = 110;
const TIME_TO_SEE = 200; // Milliseconds. A key that comes sooner was not meant as a yes.

class Overlay {
  #host = document.createElement("div");
  #box = document.createElement("div");
  #shownAt = performance.now();
  #selected;

  /**
   * One suggestion stands in the field if `isInline`. Otherwise they are a menu under it.
   * @param {Field} field
   * @param {Suggestion[]} suggestions
   * @param {boolean} isInline
   * @param {(value: string) => void} accept
   */
  constructor(field, suggestions, isInline, accept) {
    this.field = field;
    this.suggestions = suggestions;
    this.isInline = isInline;
    this.accept = accept;
    this.#selected = isInline ? 0 : -1;
    const root = this.#host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OVERLAY_STYLE);
    root.adoptedStyleSheets = [sheet];
    Object.assign(this.#box, { popover: "manual", role: "listbox", ariaLive: "polite" });
    this.#box.classList.toggle("inline", isInline);
    this.#box.append(...suggestions.map((suggestion, at) => this.#option(suggestion, at)));
    root.append(this.#box);
    overlays.add(this.#host);
    // Outside a modal dialog, nothing can be clicked.
    const dialog = ancestors(field).find((node) => node.matches("dialog:modal"));
    (dialog ?? document.documentElement).append(this.#host);
    this.#box.showPopover();
    this.#follow();
  }

  get isOpen() {
    return this.#box.matches(":popover-open") && this.#box.checkVisibility();
  }

  close() {
    this.#host.remove();
  }

  /** @param {number} step */
  move(step) {
    const options = [...this.#box.children];
    this.#selected = Math.max(-1, Math.min(this.#selected + step, options.length - 1));
    options.forEach((option, at) => (option.ariaSelected = String(at === this.#selected)));
  }

  /** Accepts a suggestion if the user can have seen it, and says whether it did. */
  choose(at = this.#selected) {
    const wasSeen = this.isOpen && performance.now() - this.#shownAt >= TIME_TO_SEE;
    const chosen = this.suggestions[at];
    if (!chosen || !wasSeen) return false;
    this.close();
    this.accept(chosen.value);
    return true;
  }

  /**
   * @param {Suggestion} suggestion
   * @param {number} at
   */
  #option({ value, probability }, at) {
    const option = Object.assign(document.createElement("div"), { role: "option" });
    option.dataset.text = optionFor(this.field, value)?.text ?? value;
    option.dataset.note = this.isInline ? "Tab" : `${Math.round(100 * probability)}%`;
    option.onmousedown = (event) => {
      event.preventDefault(); // The field keeps the focus.
      this.choose(at);
    };
    return option;
  }

  #follow() {
    if (!this.isOpen || !isInSight(this.field) || hasOwnMenu(this.field)) return this.close();
    const { left, top, bottom, width, height } = this.field.getBoundingClientRect();
    const fitsBelow = bottom + this.#box.offsetHeight < innerHeight;
    const menuTop = fitsBelow ? bottom + 2 : top - this.#box.offsetHeight - 2;
    const inlineWidth = Math.max(width - 4, NARROWEST_INLINE);
    const place = this.isInline
      ? { left: left + 2, top: top + 2, width: inlineWidth, height: height - 4 }
      : { left, top: menuTop, width: Math.max(width, NARROWEST_MENU) };
    for (const [side, pixels] of Object.entries(place)) {
      this.#box.style.setProperty(side, `${pixels}px`);
    }
    requestAnimationFrame(() => this.#follow());
  }
}

/**
 * Whether the page says that the field has a menu, or floats something just under it.
 * @param {Field} field
 */
function hasOwnMenu(field) {
  if (field.matches("[list], [role=combobox], [aria-autocomplete=list], [aria-expanded=true]")) {
    return true;
  }
  const { x, bottom, width } = field.getBoundingClientRect();
  const around = new Set(ancestors(field));
  const ownBox = ancestors(field).find(floats);
  const under = rootOf(field).elementsFromPoint(x + width / 2, bottom + SMALLEST_SIDE);
  // What lies behind the field's own dialog is no menu.
  return under.some((n) => !around.has(n) && (ownBox?.contains(n) ?? true) && floats(n));
}

/** @param {Element} node */
const floats = (node) =>
  node instanceof HTMLElement &&
  node.offsetHeight > 2 * SMALLEST_SIDE &&
  !node.matches("label") &&
  ["absolute", "fixed"].includes(getComputedStyle(node).position);
