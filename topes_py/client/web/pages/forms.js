// The learned mappings, and the people who have tokens.

/** @import { Holder, Mapping } from "./types.js" */
import { attempt, byId, call, counted, element, shareCells, vanishing } from "./page.js";

/** @type {(form: string, field: string) => HTMLElement} */
const fieldCell = (form, field) =>
  element("td", {}, element("code", {}, field), element("small", {}, form));

/** @param {Mapping} mapping */
const mappingRow = ({ form, field, other_form, other_field, probability }) =>
  element(
    "tr",
    {},
    fieldCell(form, field),
    fieldCell(other_form, other_field),
    ...shareCells(probability),
  );

async function showMappings() {
  const search = byId("search").value;
  const mappings = await call(`mappings?${new URLSearchParams({ search })}`);
  if (search !== byId("search").value) return;
  byId("mappings").replaceChildren(...mappings.map(mappingRow));
  byId("summary").textContent = mappings.length
    ? `${counted(mappings.length, "mapping")} shown, the most probable first.`
    : "None. A mapping begins when someone enters the same value in two forms.";
}

async function showUsers() {
  /** @param {string} user */
  const revoke = async (user) => {
    await call("users", { user }, "DELETE");
    byId("token").textContent = `The token of ${user} no longer works.`;
    await showUsers();
  };
  /** @param {Holder} holder */
  const row = ({ user, created_at }) => {
    const ariaLabel = `Revoke ${user}`;
    const button = vanishing("Revoke", { ariaLabel }, () => attempt(() => revoke(user)));
    return element(
      "tr",
      {},
      element("td", {}, user),
      element("td", {}, new Date(created_at).toLocaleDateString("en", { dateStyle: "medium" })),
      element("td", { className: "number" }, button),
    );
  };
  byId("users").replaceChildren(...(await call("users")).map(row));
}

async function addUser() {
  const { user, token } = await call("users", { user: byId("user").value.trim() });
  const advice = `Give this to ${user}. It is shown once.`;
  byId("token").replaceChildren(advice, element("code", {}, token));
  byId("user").value = "";
  await showUsers();
}

byId("search").oninput = () => attempt(showMappings);
byId("find").onclick = () => attempt(() => call("mappings", {}).then(showMappings));
byId("adding").onsubmit = (event) => {
  event.preventDefault();
  attempt(addUser);
};
attempt(() => Promise.all([showMappings(), showUsers()]));
