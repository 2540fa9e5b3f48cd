// Keeps the page up to date with the lecture, without stopping the video. The player then sends "data".
import { all, one } from "./dom.js";

export const readData = (page) => JSON.parse(one("#player-data", page).textContent);

export function keepCurrent(player) {
  let shown = one("#status").dataset.revision;
  let latest = 0;

  async function refresh() {
    const ticket = ++latest;
    const response = await fetch(location.pathname).catch(() => null);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (ticket !== latest) return;
    if (one("#status", page).dataset.version !== one("#status").dataset.version) return location.reload();
    shown = one("#status", page).dataset.revision;
    one("#status").replaceWith(one("#status", page));
    for (const part of all("[data-part]")) {
      const fresh = one(`[data-part="${part.dataset.part}"]`, page);
      const isInUse = one("dialog[open]", part) || all("textarea", part).some((field) => field.value);
      if (isInUse) shown = null; // asked for again later
      else if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
    }
    player.data.tracks = readData(page).tracks;
    player.dispatchEvent(new Event("data"));
  }

  document.addEventListener("refreshed", () => one("#status").dataset.revision === shown || refresh());
  document.addEventListener("changed", refresh);
  return refresh;
}
