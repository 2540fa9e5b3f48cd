// The scene index: its tabs, marking the scene that is playing, and "play only these".
import { spanAt } from "./time.js";

export function connectScenes(data, player) {
  const playAll = document.querySelector("[data-play-all]");
  playAll.addEventListener("click", () => player.playOnly(null));
  player.addEventListener("only", () => (playAll.hidden = !player.only));
  connectTabs([...document.querySelectorAll("[data-tab]")]);

  for (const card of document.querySelectorAll("[data-scenes]")) {
    const [track, field, value] = JSON.parse(card.dataset.scenes);
    const scenes = data.tracks[track].filter((span) => !field || span[field] === value);
    markCurrent(card, scenes, player);
    const button = card.querySelector("[data-play-only]");
    if (!button) continue;
    button.addEventListener("click", () => {
      playAll.textContent = `Only “${card.querySelector("[data-name]").textContent}” ✕`;
      player.playOnly(player.only === scenes ? null : scenes);
      player.reveal();
    });
    player.addEventListener("only", () => (button.ariaPressed = String(player.only === scenes)));
  }
}

function connectTabs(tabs) {
  for (const chosen of tabs) {
    chosen.addEventListener("click", () => {
      for (const tab of tabs) {
        tab.ariaPressed = String(tab === chosen);
        document.getElementById(`tab-${tab.dataset.tab}`).hidden = tab !== chosen;
      }
    });
  }
}

function markCurrent(card, scenes, player) {
  const links = card.querySelectorAll("[data-time]");
  let current;
  player.addEventListener("time", () => {
    const scene = spanAt(scenes, player.time);
    if (scene === current) return;
    current = scene;
    card.classList.toggle("current", Boolean(scene));
    for (const link of links) link.ariaCurrent = Number(link.dataset.time) === scene?.start ? "true" : null;
  });
}
