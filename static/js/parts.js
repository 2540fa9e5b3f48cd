// Keeps the page up to date with the lecture, without stopping the video. The player then sends "data".
import { all, one } from "./dom.js";
import { replace } from "./live.js";
import { hasWorkInHand } from "./reloading.js";

export const readData = (page) => JSON.parse(one("#player-data", page).textContent);

function stateOf(page) {
  const { version, revision } = one("#status", page).dataset;
  return `${version} ${revision}`;
}

// What the player and the timeline's lanes are built for. Only a reload changes it.
function layoutOf({ duration, recordings, tracks }) {
  const placed = recordings.map(({ id, start, end }) => [id, start, end]);
  return JSON.stringify([duration, placed, Object.keys(tracks)]);
}

export function keepCurrent(player) {
  const { version } = one("#status").dataset;
  let shown = stateOf(document);
  let latest = 0;
  let underWay;

  // One that gives way to a later one ends when that does, so the page is current for whoever waits.
  const refresh = () => (underWay = load());

  async function load() {
    const ticket = ++latest;
    const page = await fetchPage().catch(() => null);
    if (ticket !== latest) return underWay;
    if (!page) return;
    shown = stateOf(page);
    const data = readData(page);
    const isSameAnalysis = one("#status", page).dataset.version === version;
    replace(one("#status"), one("#status", page));
    if (!isSameAnalysis && layoutOf(data) !== layoutOf(player.data)) return;
    for (const part of all("[data-part]")) {
      const fresh = one(`[data-part="${part.dataset.part}"]`, page);
      if (hasWorkInHand(part)) shown = null; // asked for again later
      else if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
    }
    Object.assign(player.data, data, { recordings: player.data.recordings }); // the player knows them by identity
    player.dispatchEvent(new Event("data"));
  }

  document.addEventListener("refreshed", () => stateOf(document) === shown || refresh());
  document.addEventListener("changed", refresh);
  return refresh;
}

async function fetchPage() {
  const response = await fetch(location.pathname, { redirect: "error" });
  return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}
