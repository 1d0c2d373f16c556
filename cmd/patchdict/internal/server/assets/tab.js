// tab is the name by which the server knows this tab of the browser, and keeps its result.
// It outlasts a reload. It is stored only while the page is away, since a duplicated tab inherits what is stored.
export const tab = withStorage((storage) => storage.getItem("tab")) ?? crypto.randomUUID();

addEventListener("pageshow", () => withStorage((storage) => storage.removeItem("tab")));
addEventListener("pagehide", () => withStorage((storage) => storage.setItem("tab", tab)));

// withStorage returns null where the browser is set to store nothing. A reloaded page is then a new tab.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
