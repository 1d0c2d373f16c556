const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a8a8a", "#9467bd"];
const colorOf = (i) => `--color: ${palette[i % palette.length]}`;
const table = byId("ranking"), rows = [...table.tBodies[0].rows], headings = [...table.tHead.rows[0].cells];

function sortBy(column) {
  const heading = headings[column], order = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
  const cell = (row) => row.cells[column].textContent;
  const number = (row) => parseFloat(cell(row)) || order * Number.MAX_VALUE; // a missing figure goes last
  const compare = heading.classList.contains("text")
    ? (a, b) => cell(a).localeCompare(cell(b), undefined, { numeric: true })
    : (a, b) => number(a) - number(b);
  table.tBodies[0].append(...[...rows].sort((a, b) => order * compare(a, b)));
}
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));

// overlay draws one view of every image as a density, since their bins differ.
function overlay(view, limit, floor) {
  const curves = data.histograms.map((views, i) => {
    const bins = views[view], width = binWidth(bins);
    return {
      points: bins.counts.map((count, k) => [(k + 0.5) * width - bins.limit, count / views.total / width]),
      attributes: { style: colorOf(i) },
    };
  });
  return plot(byId(view), { limit, floor, label: "density" }, curves);
}
const limits = (view) => data.histograms.map((views) => views[view].limit);
const rarest = Math.min(...data.histograms.map((views) => 0.5 / views.total / binWidth(views.whole)));
const overlays = [overlay("whole", Math.max(...limits("whole")), rarest), overlay("zoom", Math.min(...limits("zoom")))];

function highlight(i) {
  for (const paths of overlays) paths.forEach((path, k) => path.classList.toggle("faded", i !== null && k !== i));
}
rows.forEach((row, i) => {
  const key = element("span", { class: "key", style: colorOf(i), tabindex: 0 }, data.labels[i]);
  row.style.cssText = colorOf(i);
  byId("legend").append(key);
  for (const node of [row, key]) {
    for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => highlight(i));
    for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => highlight(null));
  }
});

function heatMap(id, scores) {
  const low = Math.min(...scores.flat()), high = Math.max(...scores.flat(), low + 0.1);
  const cell = (i) => (value, j) => {
    const t = (value - low) / (high - low);
    return element("td", {
      class: i === j ? "own" : "",
      style: `background: rgb(${viridis(t)}); color: ${t > 0.5 ? "#000" : "#fff"}`,
      title: `${data.labels[i]} in the dictionary of ${data.labels[j]}`,
    }, value.toFixed(2));
  };
  const numbers = data.labels.map((label, j) => element("th", { scope: "col", title: label }, j + 1));
  byId(id).classList.toggle("dense", data.labels.length > 15);
  byId(id).append(
    element("thead", {}, element("tr", {}, element("td"), ...numbers)),
    element("tbody", {}, ...scores.map((row, i) => element("tr", {}, element("th", { scope: "row" }, `${i + 1} ${data.labels[i]}`), ...row.map(cell(i))))));
  showScale(byId(`${id}-scale`), low, high);
}
if (data.cross) {
  heatMap("cross-basis", data.crossBasis);
  heatMap("cross", data.cross);
}
