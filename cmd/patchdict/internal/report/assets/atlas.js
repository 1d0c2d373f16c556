
// This file plots how the atoms tile the frequency plane and the block.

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
  host.append(svg);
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
  const r = data.atlas.length > 150 ? 2 : 3;
  const marks = data.atlas.map((entry) => {
    const [right, up] = stripes(entry);
    const dot = (f) => element("circle", { cx: x(f * up), cy: y(-f * right), r });
    return element("g", {}, dot(entry.frequency), dot(-entry.frequency));
  });
  return { svg, marks };
}

// placeMarks draws each atom at its centre: as a line, or as a dot if it has no stripes.
function placeMarks() {
  const { side } = data.atoms;
  const { svg, x, y } = squarePlot(byId("places"), {
    low: -0.5, high: side - 0.5, levels: ticks(-0.5, side - 0.5).filter(Number.isInteger),
    across: "x, pixels", upright: "y, pixels", downwards: true,
  });
  const marks = data.atlas.map((entry) => {
    const [right, up] = stripes(entry).map((v) => (v * entry.extent) / 2);
    const ends = { x1: x(entry.x - right), y1: y(entry.y + up), x2: x(entry.x + right), y2: y(entry.y - up) };
    const dot = { cx: x(entry.x), cy: y(entry.y), r: 3 };
    return element("g", {}, entry.frequency > 0 ? element("line", ends) : element("circle", dot));
  });
  return { svg, marks };
}

// clickedMark returns the index of the mark under a click, or else of the nearest, since a finger is wider than a mark.
function clickedMark(marks, event) {
  const hit = marks.indexOf(event.target.parentNode);
  if (hit >= 0) return hit;
  const distance = (shape) => {
    const { x, y, width, height } = shape.getBoundingClientRect();
    return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
  };
  const distances = marks.map((mark) => Math.min(...[...mark.children].map(distance)));
  return distances.indexOf(Math.min(...distances));
}

// drawAtlas draws both plots, which call onChoice with the atom that is clicked. It returns a
// function that makes one atom stand out in them.
function drawAtlas(onChoice) {
  const plots = [frequencyMarks(), placeMarks()];
  for (const { svg, marks } of plots) {
    svg.append(...marks, element("g", { class: "cursor", "pointer-events": "none" }));
    svg.addEventListener("click", (event) => onChoice(clickedMark(marks, event)));
  }
  offerSave("frequencies", "the frequency plane", () => "atlas-frequencies", () => plotSheet(byId("frequencies")));
  offerSave("places", "the places in the block", () => "atlas-places", () => plotSheet(byId("places")));
  return (atom) => {
    for (const { svg, marks } of plots) svg.lastChild.replaceChildren(marks[atom].cloneNode(true));
  };
}
