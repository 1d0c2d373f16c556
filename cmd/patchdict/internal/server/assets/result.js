// The report of a result, and its downloads.
import { remember } from "./address.js";
import { acceptPhotos } from "./photos.js";
import { byId, download, request } from "./shared.js";
import { change, onChange, shownResult, state } from "./state.js";

const section = byId("explorer");

// framed is the result whose report is in the section.
let framed = null;

function draw() {
  const result = shownResult();
  section.hidden = byId("links").hidden = !result;
  if (!result) return;
  byId("download").hidden = Boolean(result.gone);
  byId("to-rebuild").hidden = !result.maxKeep;
  if (result === framed) return;
  framed = result;
  verify(result);
  Object.assign(byId("download"), { href: `${result.address}/zip`, download: `${result.folder}.zip` });
  section.replaceChildren(frameOf(result));
}

function frameOf(result) {
  const frame = document.createElement("iframe");
  frame.title = "The report";
  frame.src = `${result.address}/files/report.html${location.hash}`;
  frame.dataset.prefix = `${result.folder}-`; // The report begins the names of saved pictures with it.
  frame.addEventListener("load", () => {
    const report = frame.contentDocument;
    scrollWithPage(frame.contentWindow);
    acceptPhotos(report);
    for (const link of report.querySelectorAll("a[href]:not([href^='#'], [download])")) {
      link.download = frame.dataset.prefix + link.pathname.split("/").pop();
      link.addEventListener("click", downloadIfKept);
    }
    for (const kind of ["click", "change", "keyup"]) {
      report.addEventListener(kind, () => remember(report.location.hash));
    }
    byId("forming").scrollIntoView(); // The atoms and the report's answer now share the screen.
    change({ reported: true }, result);
  });
  return frame;
}

// scrollWithPage makes the section as tall as the report. The frame is only as tall as the window and
// sticks to it, so what sticks in the report does so here too. Each of the two follows the other's scrolling.
function scrollWithPage(report) {
  const content = report.document.documentElement;
  content.style.overflowY = "hidden";
  const fit = () => (section.style.height = `${Math.ceil(content.getBoundingClientRect().height)}px`);
  new report.ResizeObserver(() => requestAnimationFrame(fit)).observe(content);
  fit();
  // followed is where the report stood when the two last agreed.
  let followed = 0;
  // A link in the report scrolls both, and the page hears of it first. So either event asks who leads.
  const follow = () => {
    const reportLeads = report.scrollY !== followed && !section.hidden;
    if (reportLeads) scrollBy(0, section.getBoundingClientRect().top + report.scrollY);
    report.scrollTo(0, -section.getBoundingClientRect().top);
    followed = report.scrollY;
  };
  window.onscroll = follow;
  report.addEventListener("scroll", follow);
}

// verify has the server keep the page's result in place of its earlier one, and notes whether it is gone.
export async function verify(result) {
  if (result !== state.result) return;
  const gone = await request(`${result.address}/shown`, { method: "POST" }).then(() => false, () => true);
  change({ gone }, result);
}

// downloadIfKept follows a link only to a result that is there. A browser tells no page of a failed download.
async function downloadIfKept(event) {
  event.preventDefault();
  const link = event.currentTarget, result = state.result;
  await verify(result);
  if (result.gone) byId("status").scrollIntoView({ block: "nearest" });
  else download(link.href, link.download);
}

onChange(draw);
byId("download").addEventListener("click", downloadIfKept);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && state.result) verify(state.result);
});
byId("to-explorer").addEventListener("click", (event) => {
  event.preventDefault();
  section.firstChild.contentWindow.focus(); // The arrow keys now reach the report.
  section.scrollIntoView();
});
