// The watch page: the directed picture, and the clean board beside it.
import { on, one, setText } from "../dom.js";
import { _ } from "../translation.js";
import { canPlay, play } from "./player.js";
import { address, followState } from "./state.js";

const [video, notice, board] = ["video", "[data-notice]", ".board"].map((selector) => one(selector));
let hasEnded = false;

function noticeFor(state) {
  if (state?.hasEnded) return _("The broadcast has ended.");
  if (!canPlay) return _("This browser cannot play the broadcast. Try a recent Chrome, Edge, Firefox or Safari.");
  if (!state) return _("The connection is lost. Trying again…");
  return state.notice || (video.played.length ? "" : _("Connecting…"));
}

function show(state) {
  hasEnded = state?.hasEnded ?? false;
  setText(notice, noticeFor(state));
  if (!state) return;
  board.hidden = !state.board;
  const source = `${address("board.jpg")}&version=${state.board}`;
  if (state.board && one("img", board).getAttribute("src") !== source) one("img", board).src = source;
}

// Browsers start a video by themselves only without its sound.
on("click", "[data-sound]", (button) => {
  video.muted = !video.muted;
  video.play().catch(() => {});
  button.textContent = video.muted ? _("Turn the sound on") : _("Turn the sound off");
  button.classList.toggle("primary", video.muted);
});
on("click", "[data-full-screen]", () => one(".stage").requestFullscreen());
one("[data-full-screen]").hidden = !document.fullscreenEnabled;

followState(show);
if (canPlay) play(video, address("stream"), () => hasEnded);
