// Controls and captions over the auto camera's picture, where the browser's own would be enlarged with it.
import { one, setText } from "./dom.js";
import { clock, spanAt } from "./time.js";

// The picture's surround fills the screen, and not the video, so that the auto camera's framing stays.
export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else one(".screen").requestFullscreen?.();
}

// Gives the function that puts the overlay in the place of the browser's controls, or takes it away.
export function connectOverlay(player, toggleCaptions) {
  const { video, data } = player;
  const overlay = one(".overlay");
  const [position, volume, mute] = ["position", "volume", "mute"].map((name) => one(`[data-${name}]`, overlay));
  const [caption, captionButton] = [one(".caption", overlay), one("[data-captions]", overlay)];

  function showMoment() {
    position.value = player.time / 1000;
    position.ariaValueText = clock(player.time);
    const areCaptionsOn = video.textTracks[0]?.mode === "showing";
    const words = (areCaptionsOn && spanAt(data.tracks.transcript, player.time)?.name) || "";
    setText(caption, words);
    captionButton?.setAttribute("aria-pressed", areCaptionsOn);
  }

  function showVolume() {
    volume.value = video.muted ? 0 : video.volume;
    mute.ariaPressed = String(video.muted);
    mute.classList.toggle("is-on", video.muted);
  }

  position.addEventListener("input", () => player.jump(position.value * 1000));
  volume.addEventListener("input", () => Object.assign(video, { volume: volume.value, muted: false }));
  mute.addEventListener("click", () => (video.muted = !video.muted));
  captionButton?.addEventListener("click", toggleCaptions);
  Object.assign(one("[data-full-screen]", overlay), { onclick: toggleFullScreen, hidden: !document.fullscreenEnabled });
  video.addEventListener("click", () => video.controls || player.toggle());
  video.addEventListener("volumechange", showVolume);
  video.textTracks.addEventListener("change", showMoment);
  showVolume();

  return (isShown) => {
    if (overlay.hidden === isShown) [overlay.hidden, video.controls] = [!isShown, !isShown];
    if (isShown) showMoment();
  };
}
