// The auto camera: moves the playing video behind its frame, as worker/stages/camera/rendering.py does for the MP4.
import { connectOverlay } from "./overlay.js";
import { indexAfter } from "./time.js";

export function connectAutoCamera(toggle, player, toggleCaptions) {
  const { data } = player;
  const showOverlay = connectOverlay(player, toggleCaptions);
  const source = data.recordings.find(({ tracks }) => tracks.includes("camera"));
  let shots, origins; // where the camera was as each shot began

  function boxAt(index, time) {
    const { start, box } = shots[index];
    const done = Math.min(Math.max((time - start) / data.cameraMove, 0), 1);
    return origins[index].map((from, edge) => from + (box[edge] - from) * done * done * (3 - 2 * done));
  }

  function traceMoves() {
    shots = data.tracks.camera;
    origins = [];
    shots.forEach(({ start, box }, index) => origins.push(index ? boxAt(index - 1, start) : box));
  }

  function frame() {
    if (!data.tracks.camera.length) return;
    if (shots !== data.tracks.camera) traceMoves();
    const isOn = toggle.checked && player.recording === source;
    const next = indexAfter(shots, player.time);
    const index = Math.max(0, shots[next]?.start <= player.time ? next : next - 1);
    const [x0, y0, x1] = boxAt(index, player.time);
    player.video.style.transform = isOn ? `scale(${1 / (x1 - x0)}) translate(${-100 * x0}%, ${-100 * y0}%)` : "";
    showOverlay(isOn);
  }

  toggle.addEventListener("change", () => {
    if (toggle.checked && source) player.show(source);
    frame();
  });
  for (const type of ["time", "data", "view"]) player.addEventListener(type, frame);
}
