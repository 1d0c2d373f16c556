
// This file draws a strip for each group, on one axis. Positions are percentages,
// so that the dots and the text keep their size at any width.

function groupPlot(host) {
  const scored = data.images.filter((image) => image.score !== null);
  if (scored.length === 0) return;
  const scores = [...scored.map((image) => image.score), data.noise ?? scored[0].score];
  const margin = Math.max(0.06 * (Math.max(...scores) - Math.min(...scores)), 0.01);
  const low = Math.min(...scores) - margin;
  const high = Math.max(...scores) + margin;
  const percent = (score) => (100 * (score - low)) / (high - low);
  const x = (score) => `${percent(score)}%`;
  const upright = (name, score) => element("line", { class: name, x1: x(score), x2: x(score), y1: 0, y2: "100%" });
  // Neighbours in the ranking take turns at five heights, so that their dots do not hide each other.
  const heights = ["50%", "35%", "65%", "20%", "80%"];
  const radius = scored.length > 300 ? 1.5 : 4;
  const dot = (image, k) => element("circle",
    { class: image.outlier ? "outlier" : "", cx: x(image.score), cy: heights[k % heights.length],
      r: image.outlier ? 5 : radius },
    element("title", {}, `${image.label}: ${image.score.toFixed(3)}`));
  // The two ends of a strip have their names at different heights, and each runs towards the middle.
  const name = (image, y) =>
    svgText(x(image.score), y, percent(image.score) < 50 ? "start" : "end", image.caption, { class: "outlier" });

  for (const group of data.groups) {
    const strip = element("svg", { class: "strip", role: "group", "aria-label": `The scores of ${group.name}` });
    strip.append(...ticks(low, high).map((score) => upright("axis", score)));
    if (data.noise !== null) strip.append(upright("noise", data.noise));
    if (group.median !== null) {
      const interval = { class: "interval", x1: x(group.low), x2: x(group.high), y1: "50%", y2: "50%" };
      strip.append(element("line", interval), upright("median", group.median));
    }
    const images = scored.filter((image) => image.group === group.name);
    const dots = images.map(dot);
    strip.append(...dots);
    strip.append(...strip.querySelectorAll(".outlier")); // The last is drawn on top.
    if (images[0]?.outlier) strip.append(name(images[0], 9));
    if (images.at(-1)?.outlier) strip.append(name(images.at(-1), 56));
    const readout = element("output");
    if (images.length > 0) offerPicking(strip, dots, images, readout);
    host.append(element("p", {}, group.name), strip, readout);
  }
  const tick = (score) => element("text", { x: x(score), y: 15, "text-anchor": "middle" }, brief(score));
  host.append(element("svg", { class: "ticks" }, ...ticks(low, high).map(tick)));
}

// offerPicking lets a tap or the keys pick one of a strip's dots. The readout then names its image.
function offerPicking(strip, dots, images, readout) {
  let picked = -1;
  function pick(k) {
    dots[picked]?.classList.remove("picked");
    picked = Math.min(Math.max(k, 0), dots.length - 1);
    dots[picked].classList.add("picked");
    strip.append(dots[picked]);
    readout.replaceChildren(rowLink(data.images.indexOf(images[picked])), `: ${images[picked].score.toFixed(3)}`);
  }
  strip.setAttribute("tabindex", 0);
  strip.addEventListener("click", (event) => {
    const { left, top } = strip.getBoundingClientRect();
    const distances = dots.map(({ cx, cy, r }) =>
      Math.hypot(left + cx.baseVal.value - event.clientX, top + cy.baseVal.value - event.clientY) - r.baseVal.value);
    pick(distances.indexOf(Math.min(...distances)));
  });
  strip.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: dots.length - 1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    pick(next);
  });
}

if (data.groups) groupPlot(byId("group-plot"));
