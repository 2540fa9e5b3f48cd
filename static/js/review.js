// Joins the player, the timeline and the side panel, and gives them their keys and buttons.
import { connectAutoCamera } from "./camera.js";
import { connectCaptions } from "./captions.js";
import { Corrections } from "./corrections.js";
import { all, on, one, setText } from "./dom.js";
import { connectEditor } from "./editor.js";
import { connectFilter, connectSearch } from "./find.js";
import { connectKeys } from "./keys.js";
import { queryFor, timeIn } from "./links.js";
import { connectNotes } from "./notes.js";
import { toggleFullScreen } from "./overlay.js";
import { keepCurrent, readData } from "./parts.js";
import { Player } from "./player.js";
import { playQuery } from "./playlist.js";
import { showPreviews } from "./preview.js";
import { connectScenes } from "./scenes.js";
import { Selection } from "./selection.js";
import { connectStretch } from "./stretch.js";
import { clock, spanAt } from "./time.js";
import { Timeline } from "./timeline.js";
import { connectTracks } from "./tracks.js";
import { connectTranscript } from "./transcript.js";
import { _ } from "./translation.js";
import { connectViews } from "./views.js";

const SKIP_MS = 10_000;
const NUDGE_MS = 500;
const COPIED_MS = 2000; // for which the button says so
const NAMED_NOW = ["topic", "episode", "link", "situation"]; // beside the clock
const data = readData(document);
const player = new Player(one("video"), data);
const selection = new Selection(player);
const toggleDetails = connectTracks(player, selection);
const timeline = new Timeline(one(".timeline"), player, selection);
const refresh = keepCurrent(player);
const corrections = new Corrections(player, selection, refresh);
const skip = (by) => () => player.jump(player.time + by);

const keys = {
  " ": () => player.toggle(),
  k: () => player.toggle(),
  j: skip(-SKIP_MS),
  l: skip(SKIP_MS),
  n: () => selection.step(1),
  p: () => selection.step(-1),
  "+": () => timeline.zoomBy(2),
  "=": () => timeline.zoomBy(2),
  "-": () => timeline.zoomBy(0.5),
  "/": connectSearch(player),
  "?": () => one("#keys").showModal(),
  c: connectCaptions(player),
  d: toggleDetails,
  f: toggleFullScreen,
  ...connectNotes(player, selection, refresh),
  ...(one(".editor") && connectEditor(player, selection, timeline, corrections)),
};
const arrows = {
  arrowup: () => selection.changeTrack(-1),
  arrowdown: () => selection.changeTrack(1),
  arrowleft: skip(-NUDGE_MS),
  arrowright: skip(NUDGE_MS),
};

function showNow() {
  setText(one("[data-clock]"), clock(player.time));
  const names = NAMED_NOW.map((track) => spanAt(data.tracks[track], player.time)?.name);
  setText(one("[data-now]"), names.filter(Boolean).join(" · "));
  if (!data.band) return;
  const step = Math.floor(player.time / data.band.step);
  const isSeen = Object.values(data.band.counts).some((counts) => counts[step]);
  for (const count of all("[data-count]")) {
    setText(count, isSeen ? String(data.band.counts[count.dataset.count][step]) : "–");
  }
}

async function copyLink(button) {
  const link = `${location.origin}${location.pathname}${queryFor(player.time, data)}`;
  history.replaceState(null, "", link);
  // Browsers offer the clipboard only over HTTPS and on the local machine.
  await navigator.clipboard?.writeText(link);
  button.textContent = navigator.clipboard ? _("Copied") : _("See the address bar");
  setTimeout(() => (button.textContent = _("Copy link")), COPIED_MS);
}

connectKeys(keys, arrows, selection);
on("click", "[data-time]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [start, end] = [link.dataset.time, link.dataset.until].map(Number);
  if (end) player.playOnly([{ start, end }], _("Only this note’s scene"));
  player.jump(start);
  player.showSourceOf(link.dataset.shows);
  selection.choose();
  player.play();
  player.reveal();
});
on("click", "[data-step]", (button) => selection.step(Number(button.dataset.step)));
on("click", "[data-zoom]", (button) => timeline.zoomBy(button.dataset.zoom));
on("click", "[data-play]", keys.k);
on("click", "[data-copy-link]", copyLink);
for (const type of ["play", "pause", "emptied"]) {
  player.video.addEventListener(type, () => {
    for (const button of all("[data-play]")) button.classList.toggle("is-on", !player.video.paused);
  });
}
for (const type of ["time", "data"]) player.addEventListener(type, showNow);
// A saved change reloads the page, which should come back at the same moment.
addEventListener("pagehide", () => sessionStorage.setItem(location.href, player.time));
document.addEventListener("submit", () => sessionStorage.setItem(location.origin + location.pathname, player.time));

connectViews(player);
connectStretch(player, selection, timeline);
connectScenes(player);
connectTranscript(player, corrections);
connectFilter(player);
showPreviews(one(".timeline"), timeline, data);
if (one("[data-auto-camera]")) connectAutoCamera(one("[data-auto-camera]"), player, keys.c);

const query = new URLSearchParams(location.search);
if (query.has("only") || query.has("until")) playQuery(player, query, _("Only the scenes from the report"));
else if (location.search) player.seek(timeIn(query, "t", data) ?? 0);
else player.seek(Number(sessionStorage.getItem(location.href)));
player.showSourceOf(query.get("shows"));
selection.choose();
