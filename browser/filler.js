// Follows the user through a page's forms: asks for suggestions, and reports submissions.
//
// Only a real click or key starts anything, never an event that a page can cause, such as focus.
// Both reach the window from any open shadow root, and from fields that are added later.

const MOST_OFFERED = 6;

/** @param {Service} service */
function watchForms(service) {
  if (window !== top) return; // The user cannot tell whose form a frame holds.
  const edited = new WeakSet(); // Fields whose value, even an empty one, is the user's choice.
  const used = new WeakSet(); // Forms that the user has acted in since they were last reported.
  /** A report cannot wait for this, since the page is about to go. @type {Reader | undefined} */
  let readerIfReady;
  const ready = service.secrets().then((list) => (readerIfReady = new Reader(list)));
  /** @type {Overlay | undefined} */
  let overlay;
  let turn = 0; // An answer that comes after the user has moved on is dropped.

  function dismiss() {
    turn += 1;
    overlay?.close();
  }

  /** @param {EventTarget | null} form */
  function report(form) {
    if (!(form instanceof HTMLFormElement && used.delete(form))) return;
    const submission = readerIfReady?.submission(form);
    if (submission) service.report(submission).catch(() => {});
  }

  /** @param {Event} event */
  const onSubmit = ({ currentTarget }) => report(currentTarget);
  // A page's own form.submit() fires no submit event.
  window.navigation?.addEventListener?.("navigate", ({ sourceElement }) => report(sourceElement));

  /** @param {Field} field */
  async function offer(field) {
    dismiss();
    const [asked, before] = [turn, field.value];
    const reader = await ready;
    const question = reader.question(field);
    if (!question) return;
    field.addEventListener("blur", dismiss, { once: true });
    // A form must work as ever when the server does not.
    const found = await service.suggest(question).catch(() => []);
    const isAsItWas = () => field.value === before && reader.isFillable(field);
    if (asked !== turn || !isAsItWas()) return;

    const fitting = found.filter(
      ({ value }) => value && value !== before && reader.mayOffer(field, value),
    );
    const isBlank = isSelect(field) ? field.selectedIndex <= 0 : !before;
    const isInline = Boolean(fitting[0]?.distinguishing) && isBlank && !edited.has(field);
    if (!isInline && (isSelect(field) || !fitting.length)) return;
    /** @param {string} value */
    const accept = (value) => isAsItWas() && fill(field, value);
    overlay = new Overlay(field, fitting.slice(0, isInline ? 1 : MOST_OFFERED), isInline, accept);
  }

  /**
   * Calls the handler for what the user does to a field of a form.
   * @template {keyof WindowEventMap} Type
   * @param {Type} type
   * @param {(field: Field, event: WindowEventMap[Type]) => void} handle
   */
  function on(type, handle) {
    /** @param {WindowEventMap[Type]} event */
    const listener = (event) => {
      const [target] = event.composedPath();
      const form = event.isTrusted && formOf(target);
      if (!form) return;
      if (type !== "input") used.add(form); // A page can cause that one, with execCommand.
      form.addEventListener("submit", onSubmit, true); // This event stays within a shadow root.
      if (isField(target)) handle(target, event);
    };
    addEventListener(type, listener, true);
  }

  watchPasswords();
  on("input", (field) => {
    edited.add(field);
    dismiss();
  });
  on("click", (field) => (isSelect(field) ? dismiss() : offer(field)));
  on("keyup", (field, { key }) => {
    const isTyping = key.length === 1 || key === "Backspace" || key === "Delete";
    if (key === "Tab" || isTyping || (key === "ArrowDown" && !overlay?.isOpen)) offer(field);
  });
  on("keydown", (field, event) => {
    if (!overlay?.isOpen || overlay.field !== field || event.isComposing) return;
    const step = overlay.isInline ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Tab" && !event.shiftKey) return overlay.choose();
    if (event.key === "Escape") {
      edited.add(field);
      dismiss();
    } else if (step) overlay.move(step);
    else if (event.key !== "Enter" || !overlay.choose()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
