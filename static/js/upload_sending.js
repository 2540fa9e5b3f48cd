// Sends one recording: { parts, captions, fields }, with its consecutive files and its lecture's details.
import { send } from "./dom.js";
import { _ } from "./translation.js";
import { forget, owner, upload } from "./tus.js";
import { totalSize } from "./upload_checks.js";

const UNANSWERED = _(
  "The recording has arrived, but the server’s last answer was lost. Try again: it will not be added twice.",
);
const USED_ELSEWHERE = 410;
const UNUSABLE = 422;

// Resolves to the ids of the files' uploads.
export async function sendParts({ parts }, onProgress, signal) {
  const ids = [];
  onProgress(0, false);
  for (const [index, file] of parts.entries()) {
    const sentBefore = totalSize(parts.slice(0, index));
    ids.push(await upload(file, (sent, isWaiting) => onProgress(sentBefore + sent, isWaiting), signal));
  }
  return ids;
}

// Resolves to the lecture's `url`, and any `captionsProblem`. The server makes it once, however often it is asked.
export async function makeRecording(action, recording, ids) {
  const { parts, captions, fields } = recording;
  const details = Object.entries({ ...fields, owner, captions: captions?.name.slice(-200).toWellFormed() });
  const query = new URLSearchParams(details.filter(([, value]) => value));
  for (const id of ids) query.append("upload", id);
  try {
    const response = await send(`${action}?${query}`, captions);
    return await response.json();
  } catch (failure) {
    if (failure.status === UNUSABLE && captions) {
      const made = await makeRecording(action, { ...recording, captions: null }, ids);
      return { ...made, captionsProblem: failure.message };
    }
    if (failure.status === USED_ELSEWHERE) parts.forEach(forget);
    throw failure.status && !failure.isUnknown ? failure : new Error(UNANSWERED);
  }
}
