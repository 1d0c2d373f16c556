// The ways to give photos to the page.
import { learn } from "./run.js";
import { byId } from "./shared.js";
import { change } from "./state.js";

const sampleButtons = [...document.querySelectorAll("[data-sample]")];

const sample = (button) => ({ field: "sample", name: button.dataset.sample });
const upload = (file) => ({ field: "photo", name: file.name, file });
// Browsers call a copied picture image.png, though there is no such file.
const pasted = (file) => (file.name === "image.png" ? { field: "pasted", name: "pasted picture", file } : upload(file));

// acceptPhotos lets files be dropped or pasted anywhere in a document.
export function acceptPhotos(target) {
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  const take = (event, inputs) => {
    if (inputs.length === 0) return;
    event.preventDefault();
    learn(inputs);
  };
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  target.addEventListener("dragleave", () => highlight(false));
  target.addEventListener("drop", (event) => {
    highlight(false);
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      event.preventDefault();
      change({ message: "That is a folder. Open it, and drop the photos in it." });
      return;
    }
    take(event, [...event.dataTransfer.files].map(upload));
  });
  target.addEventListener("paste", (event) => take(event, [...event.clipboardData.files].map(pasted)));
}

acceptPhotos(document);
byId("pick").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", (event) => {
  learn([...event.target.files].map(upload));
  event.target.value = ""; // Otherwise the same file could not be chosen twice.
});
for (const button of sampleButtons) button.addEventListener("click", () => learn([sample(button)]));
byId("all-samples").addEventListener("click", () => learn(sampleButtons.map(sample)));
