
// This file draws each component of a data matrix: a stretch over time, beside its atom over the channels.

const { channels, asBars, components, unitsNote } = data.signals;
const frame = { width: 400, left: 8, right: 386, middle: 38, reach: 34, labels: 88 };

// levelPlot draws the levels in base64 about a line at zero. label returns the texts under
// them, given their number and the place of each, and the room that these need.
function levelPlot(base64, what, bars, label) {
  const levels = [...bytes(base64)];
  const step = (frame.right - frame.left) / levels.length;
  const x = (i) => (frame.left + (i + 0.5) * step).toFixed(1);
  const y = (level) => (frame.middle - (frame.reach * (level - 128)) / 127).toFixed(1);
  const marks = bars
    ? { class: "weights", d: levels.map((v, i) => `M${x(i)} ${frame.middle}V${y(v)}`).join(""),
      style: `stroke-width: ${Math.min(0.6 * step, 36)}` }
    : { class: "trace", d: "M" + levels.map((v, i) => `${x(i)} ${y(v)}`).join("L") };
  const { texts, room } = label(levels.length, x, step);
  return element("svg", { viewBox: `0 0 ${frame.width} ${frame.labels + room}`, role: "img", "aria-label": what },
    element("path", { class: "axis", d: `M${frame.left} ${frame.middle}H${frame.right}` }),
    element("path", marks), ...texts);
}

// numberedFrom labels the points by their numbers. It leaves out a label that the plot's edge would cut.
const numberedFrom = (first) => (count, x) => {
  const round = () => [...(first === 1 ? [1] : []), ...ticks(Math.max(first, 2), first + count - 1)];
  const numbers = count <= 16 ? Array.from({ length: count }, (_, i) => first + i) : round();
  const fits = (number) => Math.abs(x(number - first) - frame.width / 2) <= (frame.width - textWidth([number])) / 2;
  const label = (number) => svgText(x(number - first), frame.labels, "middle", number);
  return { texts: numbers.filter(fits).map(label), room: 4 };
};

// named writes the names across if they fit, and otherwise upright, as many as have room.
function named(count, x, step) {
  const longest = 20, lineHeight = 12;
  const shorten = (letters) =>
    (letters.length > longest ? [...letters.slice(0, 10), "…", ...letters.slice(-9)] : letters);
  const names = channels.map((name) => shorten([...name]).join(""));
  const width = textWidth(names);
  if (width < step) return { texts: names.map((name, i) => svgText(x(i), frame.labels, "middle", name)), room: 4 };
  const top = frame.labels - lineHeight;
  const texts = names.map((name, i) => svgText(-top, x(i), "end", name, { transform: "rotate(-90)", dy: 4 }));
  return { texts: texts.filter((_, i) => i % Math.ceil(lineHeight / step) === 0), room: Math.max(width - 8, 4) };
}

// componentSheet copies the two plots of a component side by side, under their heading.
function componentSheet(heading, plots) {
  const top = 28, height = top + plots[1].viewBox.baseVal.height + (unitsNote ? 24 : 4);
  const copies = plots.map((svg, i) =>
    element("g", { transform: `translate(${i * frame.width} ${top})` }, ...[...svg.children].map(styledCopy)));
  return svgSheet(2 * frame.width, height, svgText(frame.left, 18, "start", heading), ...copies,
    svgText(frame.width + frame.left, height - 6, "start", unitsNote));
}

function componentFigure({ title, note, stretch, first, atom }) {
  const words = `${note}. Signals ${first} to ${first + bytes(stretch).length - 1}.`;
  const plots = [
    levelPlot(stretch, `${title} over time`, false, numberedFrom(first)),
    levelPlot(atom, `${title} over the channels`, asBars, channels ? named : numberedFrom(1)),
  ];
  const save = saveButton(title.toLowerCase(), () => title.toLowerCase().replace(" ", "-"),
    () => componentSheet(`${title}: ${words}`, plots));
  return element("figure", {}, element("figcaption", {}, save, element("strong", {}, title), ` ${words}`),
    element("div", { class: "pair" }, ...plots));
}

function showMore() {
  const atOnce = 32, list = byId("components");
  list.append(...components.slice(list.children.length, list.children.length + atOnce).map(componentFigure));
  byId("more").hidden = list.children.length === components.length;
}

byId("more").addEventListener("click", showMore);
showMore();
