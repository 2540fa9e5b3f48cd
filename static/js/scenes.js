// The scene index: marks the scene that is playing, and offers "play only these".
import { spanAt } from "./time.js";

export function connectScenes(data, player) {
  const playAll = document.querySelector("[data-play-all]");
  playAll.addEventListener("click", () => player.playOnly(null));
  player.addEventListener("only", () => (playAll.hidden = !player.only));

  for (const card of document.querySelectorAll("[data-cluster]")) {
    const scenes = data.tracks.situation.filter((span) => span.cluster === Number(card.dataset.cluster));
    const button = card.querySelector("[data-play-only]");
    const links = card.querySelectorAll("[data-time]");
    let current;

    button.addEventListener("click", () => {
      playAll.textContent = `Only “${card.querySelector("[data-name]").textContent}” ✕`;
      player.playOnly(player.only === scenes ? null : scenes);
      player.video.scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
    player.addEventListener("only", () => (button.ariaPressed = String(player.only === scenes)));
    player.addEventListener("time", () => {
      const scene = spanAt(scenes, player.time);
      if (scene === current) return;
      current = scene;
      card.classList.toggle("current", Boolean(scene));
      for (const link of links) link.ariaCurrent = Number(link.dataset.time) === scene?.start ? "true" : null;
    });
  }
}
