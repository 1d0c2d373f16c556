
// This file brings the reader back to the same place after a reload. The browser would do so before the scripts have
// drawn the page, and the place would then move. It runs last.

function keepPlace() {
  const key = `place in ${location.pathname}`;
  const place = JSON.parse(sessionStorage.getItem(key));
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => {
    sessionStorage.setItem(key, JSON.stringify({ top: scrollY, listed: byId("components")?.children.length ?? 0 }));
  });
  // The page of "patchdict serve" makes a new frame for the report when it is reloaded, and follows its scrolling.
  const isReturn = parent.performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  if (place && isReturn) returnTo(place);
}

async function returnTo({ top, listed }) {
  while (byId("more")?.hidden === false && byId("components").children.length < listed) byId("more").click();
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
  for (let frames = 0; frameElement && frames < 3; frames++) await new Promise(requestAnimationFrame); // It is resized.
  scrollTo(0, top);
}

try {
  keepPlace();
} catch {
  // The browser allows no storage, and so keeps the place as well as it can.
}
