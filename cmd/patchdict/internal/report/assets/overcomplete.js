
// This file has the words for atoms of which a code uses only a few.

orders.set("use", { note: "most used first", key: (k) => -data.perAtom[k].uses });

function describeCoefficients({ meanAbs, uses }) {
  if (meanAbs === 0) return "It is used nowhere.";
  const percent = (100 * uses) / data.perAtom.reduce((sum, atom) => sum + atom.uses, 0);
  return `Mean |coefficient| ${meanAbs.toPrecision(3)}. It has ${percent.toFixed(2)}% of all uses of an atom.`;
}

followers.push((k) => (byId("atom-caption").textContent = describeCoefficients(data.perAtom[k])));
