
// This file gives each picture of the comparison its save button.

// groupSheet joins the strips of the groups, with their names, in one drawing.
function groupSheet() {
  const width = 480, stripHeight = 56, nameHeight = 22, margin = 20;
  const host = byId("group-plot");
  // The page gives places in percent of a strip.
  function place(node) {
    const copy = styledCopy(node);
    for (const { name, value } of [...copy.attributes].filter(({ value }) => value.endsWith("%"))) {
      copy.setAttribute(name, ((parseFloat(value) / 100) * (name.includes("x") ? width : stripHeight)).toFixed(2));
    }
    return copy;
  }
  const at = (y, svg) => element("g", { transform: `translate(${margin} ${y})` }, ...[...svg.children].map(place));
  const names = data.groups.map((group) => group.name);
  const step = nameHeight + stripHeight;
  const strips = [...host.querySelectorAll(".strip")].flatMap((strip, k) =>
    [svgText(margin, k * step + nameHeight - 6, "start", names[k]), at(k * step + nameHeight, strip)]);
  const bottom = names.length * step;
  return svgSheet(Math.max(width, textWidth(names)) + 2 * margin, bottom + 44, ...strips,
    at(bottom, host.querySelector(".ticks")), svgText(margin + width / 2, bottom + 34, "middle", host.dataset.score));
}

// heatSheet draws the table id, and its scale. coder is what of the column's image codes the row's.
function heatSheet(id, coder) {
  const cellWidth = 40, cellHeight = 22, margin = 8, gap = 6;
  const body = [...byId(id).tBodies[0].rows];
  const names = body.map((row) => row.cells[0].textContent);
  const start = margin + textWidth(names) + gap;
  const parts = [];
  body.forEach((row, i) => {
    const y = start + i * cellHeight;
    const upright = { transform: `translate(${start + (i + 0.5) * cellWidth + 4} ${start - gap}) rotate(-90)` };
    parts.push(svgText(start - gap, y + 15, "end", names[i]), svgText(0, 0, "start", names[i], upright));
    row.querySelectorAll("td").forEach((cell, j) => {
      const x = start + j * cellWidth;
      const { backgroundColor, color } = getComputedStyle(cell);
      parts.push(element("rect", { x, y, width: cellWidth, height: cellHeight, fill: backgroundColor }),
        svgText(x + cellWidth / 2, y + 15, "middle", cell.textContent, { fill: color }));
    });
    const outline = `M${start + i * cellWidth + 1} ${y + 1}h${cellWidth - 2}v${cellHeight - 2}h${2 - cellWidth}z`;
    parts.push(element("path", { d: outline, fill: "none", stroke: "#d55e00", "stroke-width": 2 }));
  });
  const bottom = start + names.length * cellHeight;
  const note = `ℓ1/ℓ2 of the row's image in the column's ${coder}` +
    (data.images.some((image) => image.notComparable) ? "; † not comparable" : "");
  parts.push(svgText(margin, bottom + 20, "start", note));
  if (heatScales.has(id)) parts.push(...scaleParts(heatScales.get(id), margin, bottom + 30));
  const width = Math.max(start + names.length * cellWidth, margin + textWidth([note]));
  return svgSheet(width + margin, bottom + 50, ...parts);
}

function scaleParts({ low, high, color }, left, y) {
  const steps = 60, step = 2;
  const x = left + textWidth([low]);
  // The steps overlap, so that no seam shows between them.
  const bar = Array.from({ length: steps }, (_, k) =>
    element("rect", { x: x + k * step, y, width: step + 1, height: 11, fill: color(k / (steps - 1)) }));
  return [svgText(left, y + 10, "start", low), ...bar, svgText(x + steps * step + 6, y + 10, "start", high)];
}

rows.forEach((row, image) => {
  const { label } = data.images[image];
  const mosaic = row.querySelector("img.crisp");
  if (!mosaic?.src.startsWith("data:image/png")) return; // A very large one is only a JPEG preview.
  const draw = () => enlarged(mosaic);
  row.querySelector(".pictures").after(saveButton(`the atoms of ${label}`, () => `${label}-atoms`, draw));
});
if (byId("plane")) offerSave("plane", "the plane", () => "plane", () => enlarged(byId("plane").querySelector("img")));
if (document.querySelector(".strip")) offerSave("group-plot", "the plot of the groups", () => "groups", groupSheet);
if (data.cross) {
  offerSave("cross-basis", "the heat map of the bases", () => "cross-basis", () => heatSheet("cross-basis", "basis"));
  offerSave("cross", "the heat map of the dictionaries", () => "cross", () => heatSheet("cross", "dictionary"));
}
