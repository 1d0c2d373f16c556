
// This file lists the motifs, and marks all the occurrences of the chosen one on the image.

function showMotifs({ sprite, each }) {
  const buttons = each.map(({ count }, k) => {
    const button = element("button", { "aria-label": `Motif ${k + 1}, ${plural(count, "occurrence")}` },
      drawTile(element("canvas"), sprite, k), `${count}×`);
    button.addEventListener("click", () => {
      chooseMotif(k);
      byId("occurrences").scrollIntoView({ block: "nearest" });
    });
    return button;
  });
  let chosenMotif;

  function chooseMotif(k) {
    chosenMotif = k;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === k));
    const { atoms, count, marks } = each[k];
    const { context, scale } = dimmedPhoto(byId("occurrences"));
    context.strokeStyle = "rgb(255 190 40)";
    for (const [x, y] of marks) {
      context.beginPath();
      context.arc(scale * (x + 0.5), scale * (y + 0.5), Math.max(0.45 * scale * sprite.side, 3), 0, 2 * Math.PI);
      context.stroke();
    }
    byId("motif-title").textContent = `Motif ${k + 1} of ${each.length}`;
    byId("occurrences-caption").textContent = `It occurs ${plural(count, "time")}${someOf(marks, count)}. ` +
      `It was formed from ${numbered("atom", atoms)}.`;
  }

  byId("motif-list").append(...buttons);
  chooseMotif(0);
  offerSave("occurrences", "the occurrences of the motif", () => `motif-${chosenMotif + 1}-occurrences`,
    () => enlarged(byId("occurrences")));
}

if (data.places.motifs) {
  await decode(data.places.motifs.sprite);
  showMotifs(data.places.motifs);
}
