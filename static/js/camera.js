// The auto camera: moves the playing video behind its frame, as worker/teacher/rendering.py does for the MP4.
export function connectAutoCamera(toggle, data, player) {
  const source = data.recordings.find(({ tracks }) => tracks.includes("camera"));

  function boxAt(index, time) {
    const { start, box } = data.tracks.camera[index];
    const done = (time - start) / data.cameraMove;
    if (index === 0 || done >= 1) return box;
    return boxAt(index - 1, start).map((from, edge) => from + (box[edge] - from) * done * done * (3 - 2 * done));
  }

  function frame() {
    if (!data.tracks.camera.length) return;
    const isOn = toggle.checked && player.recording === source;
    const index = Math.max(0, data.tracks.camera.findLastIndex(({ start }) => start <= player.time));
    const [x0, y0, x1] = boxAt(index, player.time);
    player.video.style.transform = isOn ? `scale(${1 / (x1 - x0)}) translate(${-100 * x0}%, ${-100 * y0}%)` : "";
    if (player.video.controls === isOn) player.video.controls = !isOn; // they would be enlarged with the picture
  }

  toggle.addEventListener("change", () => {
    if (toggle.checked && source) player.show(source);
    frame();
  });
  player.video.addEventListener("click", () => player.video.controls || player.toggle());
  player.addEventListener("time", frame);
}
