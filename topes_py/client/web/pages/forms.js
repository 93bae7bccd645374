// The learned mappings, and the people who have tokens.

import { attempt, byId, call, counted, element, shareCells, vanishing } from "./page.js";

const fieldCell = (form, field) =>
  element("td", {}, element("code", {}, field), element("small", {}, form));

async function showMappings() {
  const search = byId("search").value;
  const mappings = await call(`mappings?${new URLSearchParams({ search })}`);
  if (search !== byId("search").value) return;
  const row = ({ form, field, other_form, other_field, probability }) =>
    element(
      "tr",
      {},
      fieldCell(form, field),
      fieldCell(other_form, other_field),
      ...shareCells(probability),
    );
  byId("mappings").replaceChildren(...mappings.map(row));
  byId("summary").textContent = mappings.length
    ? `${counted(mappings.length, "mapping")} shown, the most probable first.`
    : "None. A mapping begins when one value is entered in two forms.";
}

async function showUsers() {
  const revoke = async (user) => {
    await call("users", { user }, "DELETE");
    byId("token").textContent = `The token of ${user} no longer works.`;
    await showUsers();
  };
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
