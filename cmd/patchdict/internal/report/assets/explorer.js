
// This file is the mosaic: its view, its order, and the atom that is chosen in it. The scripts of
// each kind of result add to orders and followers, before patches.js calls explore.

const { count, columns, side } = data.views[0].sprite;
const mosaic = byId("mosaic");
const tiles = Array.from({ length: count }, (_, k) =>
  element("canvas", { role: "option", "aria-label": `Atom ${k + 1}` }));
// cells holds what stands in the mosaic for each atom: its tile, or an element around that.
let cells = tiles;

// An order has the words that describe it, and gives each atom a key to sort by. The first is the default.
// One that goes byCoefficients does not apply to a view that has none.
const orders = new Map();
if (data.topographic) {
  const placeOf = new Map(data.topographic.map((number, place) => [number - 1, place]));
  orders.set("topographic", { note: "with like ones side by side", key: (k) => placeOf.get(k) });
}
orders.set("number", { note: "in the dictionary's order", key: (k) => k });
const defaultOrder = () => orders.keys().next().value;
// Each follower is called with the chosen atom, when that or the view has changed.
const followers = [];

// sequence holds the atoms as the mosaic shows them.
let view, order, sequence, chosen = 0;

function choose(k) {
  chosen = k;
  tiles.forEach((tile, i) => {
    tile.setAttribute("aria-selected", i === k);
    tile.tabIndex = i === k ? 0 : -1;
  });
  byId("atom-title").textContent = `Atom ${k + 1} of ${count}`;
  drawTile(byId("atom"), view.sprite, k);
  drawHistogram(byId("atom-histogram"), data.perAtom[k], 0.5);
  for (const follow of followers) follow(k);
}

// press shows which button of a switch is the current one.
function press(kind, name) {
  for (const button of document.querySelectorAll(`[data-${kind}]`)) {
    button.setAttribute("aria-pressed", button.dataset[kind] === name);
  }
}

function show(name) {
  view = data.views.find((other) => other.name === name) ?? data.views[0];
  press("view", view.name);
  tiles.forEach((tile, k) => drawTile(tile, view.sprite, k));
  byId("explorer").classList.toggle("uncoded", view.uncoded);
  const applies = (name) => !(view.uncoded && orders.get(name).byCoefficients);
  for (const button of byId("orders").children) button.disabled = !applies(button.dataset.order);
  arrange(applies(order) ? order : defaultOrder());
  choose(chosen);
}

function arrange(name) {
  order = name;
  press("order", name);
  const { note, key } = orders.get(name);
  sequence = [...tiles.keys()].sort((a, b) => key(a) - key(b));
  mosaic.append(...sequence.map((k) => cells[k]));
  byId("order-note").textContent = note;
}

// remember keeps the choices in the address, and recall takes from it those that this page has.
function remember() {
  const address = new URL(location);
  address.hash = new URLSearchParams({ atom: chosen + 1, view: view.name, order });
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function recall() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const atom = Number(wanted.get("atom")) - 1;
  chosen = tiles[atom] ? atom : 0;
  order = orders.has(wanted.get("order")) ? wanted.get("order") : defaultOrder();
  show(wanted.get("view"));
}

// onKey moves the choice. Up and Down also scroll the page, and so they choose only while the focus is in the
// explorer. All keys are left to the page when the explorer is out of sight or there is no atom to move to.
function onKey(event) {
  const at = sequence.indexOf(chosen);
  const inMosaic = mosaic.contains(event.target);
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1 };
  if (byId("explorer").contains(event.target)) {
    Object.assign(places, { ArrowUp: at - columns, ArrowDown: at + columns });
  }
  if (inMosaic) Object.assign(places, { Home: 0, End: count - 1 });
  const atom = sequence[places[event.key]];
  const { top, bottom } = byId("explorer").getBoundingClientRect();
  const inSight = bottom > 0 && top < innerHeight;
  if (atom === undefined || !inSight || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(atom);
  if (inMosaic) tiles[atom].focus();
}

mosaic.style.cssText = `--columns: ${columns}; --gap: ${columns > 16 ? 1 : 3}px`;
tiles.forEach((tile, k) => tile.addEventListener("click", () => {
  choose(k);
  document.querySelector("#explorer .enlarged").scrollIntoView({ block: "nearest" });
}));
addEventListener("keydown", onKey);
// Browsers limit how often the address may change, so a key that is held down changes it once.
addEventListener("keyup", remember);
byId("explorer").addEventListener("click", remember);
addEventListener("hashchange", recall);

// addToSwitch adds a button to the switch of the views or of the orders.
function addToSwitch(kind, name, text, action) {
  const button = element("button", { [`data-${kind}`]: name }, text);
  button.addEventListener("click", () => action(name));
  byId(`${kind}s`).append(button);
}

function explore() {
  for (const name of orders.keys()) addToSwitch("order", name, name, arrange);
  recall();
}
