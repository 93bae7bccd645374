// Follows the user through a page's forms: asks for suggestions, and reports submissions.
//
// Only a real click or key starts anything, never an event that a page can cause, such as focus.
// Both reach the window from any open shadow root, and from fields that are added later.

const MOST_OFFERED = 6;

/** `service` can give the list of `secrets`, `suggest` and `report`. */
function watchForms(service) {
  if (window !== top) return; // The user cannot tell whose form a frame holds.
  const edited = new WeakSet(); // Fields whose value, even an empty one, is the user's choice.
  const used = new WeakSet(); // Forms that the user has acted in since they were last reported.
  let reader;
  const ready = service.secrets().then((list) => (reader = new Reader(list)));
  let overlay;
  let turn = 0; // An answer that comes after the user has moved on is dropped.

  function dismiss() {
    turn += 1;
    overlay?.close();
  }

  function report(form) {
    const submission = used.delete(form) && reader?.submission(form);
    if (submission) service.report(submission).catch(() => {});
  }

  const onSubmit = ({ currentTarget }) => report(currentTarget);
  // A page's own form.submit() fires no submit event.
  window.navigation?.addEventListener?.("navigate", ({ sourceElement }) => {
    if (used.has(sourceElement)) report(sourceElement);
  });

  async function offer(field) {
    dismiss();
    const [asked, before] = [turn, field.value];
    const question = (await ready).question(field);
    if (!question) return;
    field.addEventListener("blur", dismiss, { once: true });
    // A form must work as ever when the server does not.
    const found = await service.suggest(question).catch(() => []);
    const isAsItWas = () => field.value === before && reader.isFillable(field);
    if (asked !== turn || !isAsItWas()) return;

    const fits = (value) => reader.mayOffer(field, value);
    const fitting = found.filter(({ value }) => value && value !== before && fits(value));
    const isBlank = isSelect(field) ? field.selectedIndex <= 0 : !before;
    const isInline = Boolean(fitting[0]?.distinguishing) && isBlank && !edited.has(field);
    if (!isInline && (isSelect(field) || !fitting.length)) return;
    const accept = (value) => isAsItWas() && fill(field, value);
    overlay = new Overlay(field, fitting.slice(0, isInline ? 1 : MOST_OFFERED), isInline, accept);
  }

  /** Calls the handler for what the user does to a field of a form. */
  function on(type, handle) {
    const listener = (event) => {
      const [target] = event.composedPath();
      const form = event.isTrusted && target.localName && formOf(target);
      if (!form) return;
      if (type !== "input") used.add(form); // A page can cause that one, with execCommand.
      form.addEventListener("submit", onSubmit, true); // This event stays within a shadow root.
      if (target.matches(FIELDS)) handle(target, event);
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
