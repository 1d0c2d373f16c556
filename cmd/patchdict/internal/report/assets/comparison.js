// Everything in data is in the order of the ranking, as the table's rows are at first.
const table = byId("ranking");
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.rows[0].cells];

// sortBy sorts the table by a column, or reverses it. A figure that is missing or not comparable goes last.
function sortBy(column) {
  const heading = headings[column];
  const order = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
  const text = (row) => row.cells[column].textContent;
  const number = (row) => {
    const figure = parseFloat(text(row));
    return isNaN(figure) || row.cells[column].matches(".incomparable") ? order * Number.MAX_VALUE : figure;
  };
  const compare = heading.matches(".text")
    ? (a, b) => text(a).localeCompare(text(b), undefined, { numeric: true })
    : (a, b) => number(a) - number(b);
  table.tBodies[0].append(...[...rows].sort((a, b) => order * compare(a, b)));
  table.parentNode.scrollTop = 0;
}
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));

// groupPlot draws a strip for each group, on one axis. Positions are percentages,
// so that the dots and the text keep their size at any width.
function groupPlot(host) {
  const scored = data.images.filter((image) => image.score !== null);
  if (scored.length === 0) return;
  const scores = [...scored.map((image) => image.score), data.noise ?? scored[0].score];
  const margin = Math.max(0.06 * (Math.max(...scores) - Math.min(...scores)), 0.01);
  const low = Math.min(...scores) - margin;
  const high = Math.max(...scores) + margin;
  const x = (score) => `${(100 * (score - low)) / (high - low)}%`;
  const upright = (name, score) => element("line", { class: name, x1: x(score), x2: x(score), y1: 0, y2: "100%" });
  // Neighbours in the ranking take turns at five heights, so that their dots do not hide each other.
  const heights = ["50%", "35%", "65%", "20%", "80%"];
  const radius = scored.length > 300 ? 1.5 : 4;
  const dot = (image, k) => element("circle",
    { cx: x(image.score), cy: heights[k % heights.length], r: radius },
    element("title", {}, `${image.label}: ${image.score.toFixed(3)}`));

  for (const group of data.groups) {
    const strip = element("svg", { class: "strip", role: "img", "aria-label": `The scores of ${group.name}` });
    strip.append(...ticks(low, high).map((score) => upright("axis", score)));
    if (data.noise !== null) strip.append(upright("noise", data.noise));
    if (group.median !== null) {
      const interval = { class: "interval", x1: x(group.low), x2: x(group.high), y1: "50%", y2: "50%" };
      strip.append(element("line", interval), upright("median", group.median));
    }
    strip.append(...scored.filter((image) => image.group === group.name).map(dot));
    host.append(element("p", {}, group.name), strip);
  }
  const tick = (score) => element("text", { x: x(score), y: 15, "text-anchor": "middle" }, brief(score));
  host.append(element("svg", { class: "ticks" }, ...ticks(low, high).map(tick)));
}
if (data.groups) groupPlot(byId("group-plot"));

// heatMap fills in the table id, where scores[i][j] is of image i in the dictionary of image j.
// The row and the column of an image that is not comparable stay out of the colour scale.
function heatMap(id, scores) {
  const comparable = (i) => !data.images[i].notComparable;
  const onScale = scores.flatMap((row, i) => row.filter((_, j) => comparable(i) && comparable(j)));
  const low = Math.min(...onScale);
  const high = Math.max(...onScale, low + 0.1);

  function cell(i, j) {
    const title = `${data.images[i].label} in the dictionary of ${data.images[j].label}`;
    const node = element("td", { class: i === j ? "own" : "", title }, scores[i][j].toFixed(2));
    if (comparable(i) && comparable(j)) {
      const t = (scores[i][j] - low) / (high - low);
      node.style.cssText = `background: rgb(${viridis(t)}); color: ${t > 0.45 ? "#000" : "#fff"}`;
    } else {
      node.classList.add("incomparable");
      node.title += ": not comparable";
    }
    return node;
  }
  function heading(i, scope) {
    const name = data.images[i].label + (comparable(i) ? "" : " †");
    const node = element("th", { scope }, element("span", {}, name));
    node.classList.toggle("name", scope === "row");
    node.classList.toggle("incomparable", !comparable(i));
    return node;
  }

  const images = [...scores.keys()];
  const top = element("tr", {}, element("td", { class: "name" }), ...images.map((j) => heading(j, "col")));
  const body = images.map((i) => element("tr", {}, heading(i, "row"), ...images.map((j) => cell(i, j))));
  byId(id).style.setProperty("--count", images.length);
  byId(id).append(element("thead", {}, top), element("tbody", {}, ...body));
  if (onScale.length === 0) return;
  heatScales.set(id, sparsityScale(low, high, 2));
  showScale(byId(`${id}-scale`), heatScales.get(id));
}
const heatScales = new Map();
if (data.cross) {
  heatMap("cross-basis", data.crossBasis);
  heatMap("cross", data.cross);
}
