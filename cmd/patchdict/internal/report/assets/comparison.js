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

// rowLink returns a link to the row of an image.
const rowLink = (image) => element("a", { href: `#row-${image + 1}` }, data.images[image].label);

// goTo brings the row of an image into sight, and gives it the focus, which marks it.
function goTo(image) {
  rows[image].tabIndex = -1;
  rows[image].focus({ preventScroll: true });
  rows[image].scrollIntoView({ block: "center" });
}

// Such a link leaves the address alone: that keeps the ticks, and a row's number does not outlast the next run.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#row-"]');
  if (!link) return;
  event.preventDefault();
  goTo(Number(link.hash.slice("#row-".length)) - 1);
});

// showTies marks the rows of the images that one is tied with, and names them. With null it clears both.
function showTies(image) {
  const { label, tiedRuns = [], ties } = data.images[image] ?? {};
  const isTied = (row) => tiedRuns.some(([first, last]) => first <= row + 1 && row + 1 <= last);
  rows.forEach((row, k) => {
    row.classList.toggle("tied", isTied(k));
    row.querySelector(".ties")?.setAttribute("aria-pressed", k === image);
  });
  byId("ties").replaceChildren();
  if (image === null) return;
  const tied = [...rows.keys()].filter(isTied);
  const names = tied.flatMap((row) => [", ", rowLink(row)]).slice(1);
  if (ties > tied.length) names.push(tied.length > 0 ? " and " : "", `${ties - tied.length} far off in the ranking`);
  byId("ties").append(`${label} is tied with `, ...names, ".");
}
rows.forEach((row, image) => {
  const button = row.querySelector(".ties");
  button?.addEventListener("click", () => showTies(button.matches('[aria-pressed="true"]') ? null : image));
});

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
