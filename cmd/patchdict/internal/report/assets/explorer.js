
// This file is the mosaic: its view, its order, and the atom that is chosen in it.

const { count, columns } = data.atoms;
const mosaic = byId("mosaic");
const tiles = Array.from({ length: count }, (_, k) =>
  element("canvas", { role: "option", "aria-label": `Atom ${k + 1}` }));
const cells = data.places ? tiles.map(labelled) : tiles;

// An order has the words that describe it, and gives each atom a key to sort by. The first is the default.
const orders = new Map([["number", { note: data.places ? "strongest first" : "in the dictionary's order", key: (k) => k }]]);
if (data.basis) {
  orders.set("sparsity", { note: "sparsest first", key: (k) => data.perAtom[k].sparsity });
} else {
  orders.set("use", { note: "most used first", key: (k) => -data.perAtom[k].uses });
}
if (data.atlas) {
  const { atlas } = data;
  const withoutStripes = 180; // This is past every orientation.
  orders.set("orientation", {
    note: "anticlockwise from horizontal",
    key: (k) => (atlas[k].frequency > 0 ? atlas[k].orientation : withoutStripes),
  });
  orders.set("frequency", { note: "lowest frequency first", key: (k) => atlas[k].frequency });
  orders.set("place", {
    note: "by their centres, row by row",
    key: (k) => Math.round(atlas[k].y) * data.atoms.side + atlas[k].x,
  });
  orders.set("extent", { note: "most compact first", key: (k) => atlas[k].extent });
}
const views = ["basis", "atoms", "filters", "solved"].filter((name) => data[name]);

// sequence holds the atoms as the mosaic shows them.
let view, order, sequence, chosen = 0;
const markInAtlas = data.atlas && drawAtlas(choose);

function describeShape({ orientation, frequency, x, y, extent }) {
  if (frequency === 0) return "It is flat.";
  return `Orientation ${orientation.toFixed(0)}°, ${frequency.toFixed(2)} cycles a pixel, ` +
    `centre (${x.toFixed(1)}, ${y.toFixed(1)}), extent ${extent.toFixed(1)} pixels.`;
}

function describeCoefficients({ meanAbs, sparsity, uses, carriesMeans }) {
  if (meanAbs === 0) return data.places ? "It is used nowhere." : "No block uses it.";
  const mean = `Mean |coefficient| ${meanAbs.toPrecision(3)}.`;
  if (!data.basis) return `${mean} It has ${percentOfUses(uses)}% of all uses of an atom.`;
  const figures = `${mean} Sparsity ${sparsity.toFixed(3)}: that mean over their root mean square, ` +
    "which is 0.798 for Gaussian noise. Lower is sparser.";
  return carriesMeans ? `This atom carries each block's mean, which the scores leave out. ${figures}` : figures;
}

const percentOfUses = (uses) => ((100 * uses) / data.perAtom.reduce((sum, atom) => sum + atom.uses, 0)).toFixed(2);

function choose(k) {
  chosen = k;
  tiles.forEach((tile, i) => {
    tile.setAttribute("aria-selected", i === k);
    tile.tabIndex = i === k ? 0 : -1;
  });
  byId("atom-title").textContent = `Atom ${k + 1} of ${count}`;
  byId("atom-caption").textContent = describeCoefficients(data.perAtom[k]);
  drawTile(byId("atom"), data[view], k);
  drawHistogram(byId("atom-histogram"), data.perAtom[k], 0.5);
  if (data.maps || data.places) drawUsage(k);
  if (data.atlas) {
    byId("atom-shape").textContent = describeShape(data.atlas[k]);
    markInAtlas(k);
  }
}

// press shows which button of a switch is the current one.
function press(kind, name) {
  for (const button of document.querySelectorAll(`[data-${kind}]`)) {
    button.setAttribute("aria-pressed", button.dataset[kind] === name);
  }
}

function show(name) {
  view = name;
  press("view", name);
  tiles.forEach((tile, k) => drawTile(tile, data[view], k));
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
  address.hash = new URLSearchParams({ atom: chosen + 1, view, order });
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function recall() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const atom = Number(wanted.get("atom")) - 1;
  chosen = tiles[atom] ? atom : 0;
  arrange(orders.has(wanted.get("order")) ? wanted.get("order") : "number");
  show(views.includes(wanted.get("view")) ? wanted.get("view") : views[0]);
}

// onKey moves the choice, wherever the focus is. The keys are left to scroll the page when the
// explorer is out of sight or there is no atom to move to.
function onKey(event) {
  const at = sequence.indexOf(chosen);
  const inMosaic = mosaic.contains(event.target);
  const places = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns };
  if (inMosaic) Object.assign(places, { Home: 0, End: count - 1 });
  const atom = sequence[places[event.key]];
  const inSight = byId("explorer").getBoundingClientRect().bottom > 0;
  if (atom === undefined || !inSight || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(atom);
  if (inMosaic) tiles[atom].focus();
}

mosaic.style.cssText = `--columns: ${columns}; --gap: ${columns > 16 ? 1 : 3}px`;
tiles.forEach((tile, k) => tile.addEventListener("click", () => {
  choose(k);
  byId(data.places ? "usage" : "atom").scrollIntoView({ block: "nearest" });
}));
for (const button of byId("views").children) button.addEventListener("click", () => show(button.dataset.view));
for (const name of orders.keys()) {
  const button = element("button", { "data-order": name }, name);
  button.addEventListener("click", () => arrange(name));
  byId("orders").append(button);
}
addEventListener("keydown", onKey);
// Browsers limit how often the address may change, so a key that is held down changes it once.
addEventListener("keyup", remember);
byId("explorer").addEventListener("click", remember);
addEventListener("hashchange", recall);
recall();
