
// This file plots how the atoms of the chosen view tile the frequency plane and the block, and counts their shapes.

// squarePlot draws two axes from low to high into host. It returns the svg element, and the
// functions that turn values into places.
function squarePlot(host, { low, high, levels, across, upright, downwards }) {
  const left = 48, top = 8, side = 200, bottom = top + side;
  const along = (v) => (side * (v - low)) / (high - low);
  const x = (v) => (left + along(v)).toFixed(1);
  const y = (v) => (downwards ? top + along(v) : bottom - along(v)).toFixed(1);
  const svg = element("svg", { viewBox: "0 0 260 250", role: "img", "aria-label": `${upright} against ${across}` });
  for (const v of levels) {
    svg.append(element("path", { class: "axis", d: `M${left} ${y(v)}h${side}M${x(v)} ${top}v${side}` }),
      svgText(left - 5, y(v), "end", brief(v), { dy: 4 }), svgText(x(v), bottom + 17, "middle", brief(v)));
  }
  svg.append(element("path", { class: "axis", d: `M${left} ${top}h${side}v${side}h${-side}z` }),
    svgText(left + side / 2, bottom + 36, "middle", across),
    svgText(-top - side / 2, 11, "middle", upright, { transform: "rotate(-90)" }));
  host.replaceChildren(svg);
  return { svg, x, y };
}

// stripes returns the unit vector along an atom's stripes, to the right and up.
function stripes({ orientation }) {
  const angle = (orientation * Math.PI) / 180;
  return [Math.cos(angle), Math.sin(angle)];
}

// frequencyMarks draws each atom at its wave, which runs across the stripes, and at the opposite one.
function frequencyMarks() {
  const { svg, x, y } = squarePlot(byId("frequencies"), {
    low: -0.53, high: 0.53, levels: [-0.5, 0, 0.5], across: "cycles a pixel, across", upright: "cycles a pixel, up",
  });
  const r = count > 150 ? 2 : 3;
  const marks = view.atlas.map((entry) => {
    const [right, up] = stripes(entry);
    const dot = (f) => element("circle", { cx: x(f * up), cy: y(-f * right), r });
    return element("g", {}, dot(entry.frequency), dot(-entry.frequency));
  });
  return { svg, marks };
}

// placeMarks draws each atom at its centre: as a line, or as a dot if it has no stripes.
function placeMarks() {
  const { svg, x, y } = squarePlot(byId("places"), {
    low: -0.5, high: side - 0.5, levels: ticks(-0.5, side - 0.5).filter(Number.isInteger),
    across: "x, pixels", upright: "y, pixels", downwards: true,
  });
  const marks = view.atlas.map((entry) => {
    const [right, up] = stripes(entry).map((v) => (v * entry.extent) / 2);
    const ends = { x1: x(entry.x - right), y1: y(entry.y + up), x2: x(entry.x + right), y2: y(entry.y - up) };
    const dot = { cx: x(entry.x), cy: y(entry.y), r: 3 };
    return element("g", {}, entry.frequency > 0 ? element("line", ends) : element("circle", dot));
  });
  return { svg, marks };
}

// distanceTo returns how far a click is from a dot's rim or from a line, in the units of their plot.
function distanceTo(shape, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(shape.getScreenCTM().inverse());
  const names = shape.matches("line") ? ["x1", "y1", "x2", "y2"] : ["cx", "cy", "cx", "cy"];
  const [x1, y1, x2, y2] = names.map((name) => Number(shape.getAttribute(name)));
  const dx = x2 - x1, dy = y2 - y1;
  const along = Math.min(Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.hypot(x1 + along * dx - x, y1 + along * dy - y) - Number(shape.getAttribute("r"));
}

// clickedMark returns the index of the mark that is nearest to a click. If the chosen mark is about
// as near, it returns the next of all such, so that a mark under another can be reached.
function clickedMark(marks, event) {
  const overlap = 3;
  const distances = marks.map((mark) => Math.min(...[...mark.children].map((shape) => distanceTo(shape, event))));
  const least = Math.min(...distances);
  const near = [...marks.keys()].filter((k) => distances[k] <= least + overlap)
    .sort((a, b) => distances[a] - distances[b]);
  return near[(near.indexOf(chosen) + 1) % near.length];
}

// censusPlot draws a histogram of one figure of the atoms.
function censusPlot({ name, unit, low, high, counts, tick }) {
  const left = 44, right = 306, top = 8, bottom = 150, leastPeak = 4;
  const peak = Math.max(1.05 * Math.max(...counts), leastPeak), width = (right - left) / counts.length;
  const y = (atoms) => bottom - ((bottom - top) * atoms) / peak;
  const svg = element("svg", { viewBox: "0 0 320 192", role: "img", "aria-label": `atoms against ${name}` });
  for (const level of ticks(0, peak)) {
    svg.append(element("path", { class: "axis", d: `M${left} ${y(level)}H${right}` }),
      svgText(left - 6, y(level), "end", brief(level), { dy: 4 }));
  }
  for (let v = 0; v <= high; v += tick) {
    const x = left + ((right - left) * (v - low)) / (high - low);
    svg.append(element("path", { class: "axis", d: `M${x} ${bottom}v4` }), svgText(x, bottom + 17, "middle", brief(v)));
  }
  const bar = (atoms, i) => element("rect",
    { class: "bars", x: left + i * width + 0.5, y: y(atoms), width: width - 1, height: bottom - y(atoms) });
  svg.append(...counts.map(bar), svgText(160, bottom + 36, "middle", `${name} (${unit})`),
    svgText(-(top + bottom) / 2, 11, "middle", view.noun, { transform: "rotate(-90)" }));
  return svg;
}

// drawAtlas draws all plots of the present view, and returns those in which atoms are marked.
function drawAtlas() {
  for (const node of document.querySelectorAll(".noun")) node.textContent = view.noun;
  byId("census-caption").textContent = `These count ${view.census.caption}`;
  for (const histogram of view.census.histograms) byId(histogram.name).replaceChildren(censusPlot(histogram));
  const plots = [frequencyMarks(), placeMarks()];
  for (const { svg, marks } of plots) {
    svg.append(...marks, element("g", { class: "cursor", "pointer-events": "none" }));
    svg.addEventListener("click", (event) => choose(clickedMark(marks, event)));
  }
  return plots;
}

function describeShape({ orientation, frequency, x, y, extent, bandwidth, aspect, fit }) {
  if (frequency === 0) return "It is flat or nearly so, and has no stripes.";
  return `Orientation ${orientation.toFixed(0)}°, ${frequency.toFixed(2)} cycles a pixel, ` +
    `centre (${x.toFixed(1)}, ${y.toFixed(1)}), extent ${extent.toFixed(1)} pixels. Gabor fit ${fit.toFixed(2)}, ` +
    `aspect ${aspect.toFixed(1)}, bandwidth ${bandwidth > 0 ? `${bandwidth.toFixed(1)} octaves` : "unbounded"}.`;
}

let drawnView, markedPlots;
followers.push((k) => {
  if (view !== drawnView) [drawnView, markedPlots] = [view, drawAtlas()];
  for (const { svg, marks } of markedPlots) svg.lastChild.replaceChildren(marks[k].cloneNode(true));
  byId("atom-shape").textContent = describeShape(view.atlas[k]);
  drawTile(document.querySelector("#atlas-choice canvas"), view.sprite, k);
  document.querySelector("#atlas-choice strong").textContent = `Atom ${k + 1}.`;
});
byId("atlas").addEventListener("click", () => byId("atlas-choice").scrollIntoView({ block: "nearest" }));

const withoutStripes = 180; // This is past every orientation.
orders.set("orientation", {
  note: "anticlockwise from horizontal",
  key: (k) => (view.atlas[k].frequency > 0 ? view.atlas[k].orientation : withoutStripes),
});
orders.set("frequency", { note: "lowest frequency first", key: (k) => view.atlas[k].frequency });
orders.set("place", {
  note: "by their centres, row by row",
  key: (k) => Math.round(view.atlas[k].y) * side + view.atlas[k].x,
});
orders.set("extent", { note: "most compact first", key: (k) => view.atlas[k].extent });

offerSave("frequencies", "the frequency plane", () => `${view.name}-frequencies`, () => plotSheet(byId("frequencies")));
offerSave("places", "the places in the block", () => `${view.name}-places`, () => plotSheet(byId("places")));
for (const { name } of data.views[0].census.histograms) {
  document.querySelector("#census .thirds")
    .append(element("figure", {}, element("div", { id: name }), element("figcaption")));
  offerSave(name, `the histogram of ${name}`, () => `${view.name}-${name}`, () => plotSheet(byId(name)));
}
