// Joins the player, the timeline and the scene index, and gives them their keys and buttons.
import { connectAutoCamera } from "./camera.js";
import { Player } from "./player.js";
import { showPreviews } from "./preview.js";
import { connectScenes } from "./scenes.js";
import { clock, spanAt } from "./time.js";
import { Timeline } from "./timeline.js";
import { connectViews } from "./views.js";

const SKIP_MS = 10_000;
const RESTART_MS = 2000; // "previous" this soon after a scene began means the one before
const one = (selector) => document.querySelector(selector);
const all = (selector) => document.querySelectorAll(selector);

const data = JSON.parse(one("#player-data").textContent);
data.tracks = Object.fromEntries(data.tracks);
const url = location.pathname;
const player = new Player(one("video"), data.recordings, data.duration);
const keys = {
  k: () => player.toggle(),
  j: () => player.jump(player.time - SKIP_MS),
  l: () => player.jump(player.time + SKIP_MS),
};

function connectTimeline(root) {
  const timeline = new Timeline(root, data, player);
  let scenes = Object.values(data.tracks)[0];
  const step = (direction) => {
    const spans = player.only ?? scenes;
    const scene =
      direction > 0
        ? spans.find((span) => span.start > player.time)
        : (spans.findLast((span) => span.start < player.time - RESTART_MS) ?? spans[0]);
    if (scene) player.jump(scene.start);
  };
  const [zoomIn, zoomOut] = [2, 0.5].map((factor) => () => timeline.zoomBy(factor));
  Object.assign(keys, { n: () => step(1), p: () => step(-1), "+": zoomIn, "=": zoomIn, "-": zoomOut });
  for (const lane of all(".lane")) lane.addEventListener("click", () => (scenes = data.tracks[lane.dataset.track]));
  for (const button of all("[data-step]")) button.addEventListener("click", () => step(Number(button.dataset.step)));
  for (const button of all("[data-zoom]")) button.addEventListener("click", () => timeline.zoomBy(button.dataset.zoom));
  one("[data-copy-link]").addEventListener("click", copyLink);
  one("[data-play]").addEventListener("click", keys.k);
  for (const type of ["play", "pause", "emptied"]) {
    player.video.addEventListener(type, () => one("[data-play]").classList.toggle("is-playing", !player.video.paused));
  }
  player.addEventListener("time", showNow);
  showPreviews(root, timeline, data);
  connectScenes(data, player);
}

function showNow() {
  one("[data-clock]").value = clock(player.time);
  const { camera, ...events } = data.tracks;
  const names = Object.values(events).map((spans) => spanAt(spans, player.time)?.name);
  one("[data-now]").textContent = names.filter(Boolean).join(" · ");
  if (!data.band) return;
  const step = Math.floor(player.time / data.band.step);
  const isSeen = Object.values(data.band.counts).some((counts) => counts[step]);
  for (const count of all("[data-count]")) count.textContent = isSeen ? data.band.counts[count.dataset.count][step] : "–";
}

async function copyLink({ target: button }) {
  const link = `${location.origin}${url}?t=${Math.floor(player.time / 1000)}`;
  history.replaceState(null, "", link);
  // Browsers offer the clipboard only over HTTPS and on the local machine.
  await navigator.clipboard?.writeText(link);
  button.textContent = navigator.clipboard ? "Copied" : "See the address bar";
  setTimeout(() => (button.textContent = "Copy link"), 2000);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
  keys[event.key.toLowerCase()]?.();
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-time]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  player.jump(Number(link.dataset.time));
  player.play();
  player.reveal();
});
// A saved change reloads the page, which should come back at the same moment.
addEventListener("pagehide", () => sessionStorage.setItem(location.href, player.time));
document.addEventListener("submit", () => sessionStorage.setItem(location.origin + url, player.time));

one(".workspace").style.setProperty("--lanes", Object.keys(data.tracks).length);
connectViews(player);
if (one(".timeline")) connectTimeline(one(".timeline"));
if (data.tracks.camera) connectAutoCamera(one("[data-auto-camera]"), data, player);
const asked = Number(new URLSearchParams(location.search).get("t")) * 1000;
player.seek(asked || (location.search ? 0 : Number(sessionStorage.getItem(location.href))));
