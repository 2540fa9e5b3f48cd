// Not every browser plays AV1 or VP9. One that cannot asks the server for a copy in H.264, and waits for it.
import { send } from "./dom.js";

const ASK_AGAIN_MS = 3000;
const UNPLAYABLE = [MediaError.MEDIA_ERR_DECODE, MediaError.MEDIA_ERR_SRC_NOT_SUPPORTED];

async function ask(recording) {
  try {
    return (await (await send(`${recording.url}/fallback`)).json()).state;
  } catch ({ status }) {
    return !status || status >= 500 ? "pending" : "failed"; // the server may be restarting
  }
}

// Gives a map from each recording that would not play to the state of its copy: pending, done or failed.
export function watchForFailure(player, onChange) {
  const { video } = player;
  const copies = new Map();

  async function awaitCopy(recording) {
    const state = await ask(recording);
    copies.set(recording.id, state);
    onChange();
    if (state === "pending") setTimeout(awaitCopy, ASK_AGAIN_MS, recording);
  }

  function fail() {
    const { recording } = player;
    if (copies.has(recording.id)) {
      copies.set(recording.id, "failed");
    } else {
      copies.set(recording.id, "pending");
      awaitCopy(recording);
    }
    onChange();
  }

  video.addEventListener("error", () => UNPLAYABLE.includes(video.error.code) && fail());
  // Some browsers play the sound of such a file, and report no error.
  video.addEventListener("loadeddata", () => player.recording.hasPicture && !video.videoWidth && fail());
  return copies;
}
