
// This file has the views of a basis, and the words for its atoms.

for (const { name, noun } of data.views) addToSwitch("view", name, noun[0].toUpperCase() + noun.slice(1), show);
orders.set("sparsity", { note: "sparsest first", byCoefficients: true, key: (k) => data.perAtom[k].sparsity });

function describeCoefficients({ meanAbs, sparsity, carriesMeans }) {
  if (meanAbs === 0) return "No block uses it.";
  const figures = `Mean |coefficient| ${meanAbs.toPrecision(3)}. Sparsity ${sparsity.toFixed(3)}: that mean over ` +
    "their root mean square, which is 0.798 for Gaussian noise. Lower is sparser.";
  return carriesMeans ? `This atom carries each block's mean, which the scores leave out. ${figures}` : figures;
}

followers.push((k) => {
  byId("atom-caption").textContent = describeCoefficients(data.perAtom[k]);
  byId("view-note").textContent = view.note;
});
