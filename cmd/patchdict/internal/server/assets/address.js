// Keeps the result, the settings and the report's choices in the page's address, and brings them back.
import { byId, request, settings } from "./shared.js";
import { change, nameOf, onChange, state } from "./state.js";

// remember also leaves in the browser's history what a reload would lose. choices is the hash of the report.
export function remember(choices = location.hash) {
  const address = new URL(state.result?.address ?? location.pathname, location);
  address.search = settings();
  if (address.pathname === location.pathname) address.hash = choices;
  const underWay = state.asked ?? state.run;
  const entry = {
    inputs: (underWay ?? state).inputs.map(({ field, name }) => ({ field, name })),
    lost: underWay ? nameOf(underWay.inputs) : state.lost,
  };
  if (address.href !== location.href || JSON.stringify(entry) !== JSON.stringify(history.state)) {
    history.replaceState(entry, "", address);
  }
}

// recall fills the state of a page that has just been loaded.
export async function recall() {
  const wanted = new URLSearchParams(location.search);
  for (const control of byId("form").querySelectorAll("[name]")) {
    if (control.type === "checkbox") control.checked = wanted.has(control.name);
    else control.value = wanted.get(control.name) ?? "";
  }
  change(history.state ?? {});
  if (location.pathname === "/") return;
  try {
    const result = await (await request(`${location.pathname}/result`)).json();
    result.steps = result.last ? [result.last] : [];
    if (!state.result) change({ result, steps: state.run?.steps ?? result.steps });
  } catch (error) {
    change({ message: error.message });
  }
}

onChange(remember);
byId("form").addEventListener("input", () => remember());
