// Shows the player's recording: the switch between views, the picture's shape, and why there may be no video.
import { watchForFailure } from "./fallback.js";

const FALLBACK_NOTES = { pending: "converting", failed: "unplayable" };

export function connectViews(player) {
  const fallbacks = watchForFailure(player, () => update());
  const buttons = document.querySelectorAll("[data-view]");
  const update = () => {
    const { recording, video } = player;
    const fallback = fallbacks.get(recording.id);
    const playback = FALLBACK_NOTES[fallback] ?? document.getElementById(`playback-${recording.id}`)?.value;
    const state = player.isCovered ? playback : "outside";
    for (const note of document.querySelectorAll("[data-when]")) note.hidden = note.dataset.when !== state;
    for (const button of buttons) button.ariaPressed = String(button.dataset.view === recording.id);
    video.parentElement.style.setProperty("--aspect", recording.aspect);
    if (recording.hasPicture) video.poster = `${recording.url}/cover`;
    else video.removeAttribute("poster");
    player.load(playback === "done" ? `${recording.url}/${fallback ? "fallback" : "video"}` : null);
  };
  for (const button of buttons) {
    button.addEventListener("click", () => player.show(player.recordings.find(({ id }) => id === button.dataset.view)));
  }
  player.addEventListener("view", update);
  document.addEventListener("refreshed", update);
  update();
}
