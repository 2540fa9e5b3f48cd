// Plays an endless stream of fragmented MP4, close to its newest moment.
import { sleep } from "./state.js";

const TYPE = 'video/mp4; codecs="avc1.64001f, mp4a.40.2"';
const Source = globalThis.MediaSource ?? globalThis.ManagedMediaSource; // an iPhone has only the second
const RETRY_MS = 1000;
const SILENT_MS = 10_000; // without a byte, after which the connection counts as lost
// Seconds behind the newest moment: where it plays, from where it hurries, and from where it jumps.
const [AIM_LAG, HURRY_LAG, JUMP_LAG] = [0.5, 1.2, 3];
const HURRY_RATE = 1.08;
const KEPT_SECONDS = 20; // of what has been played

export const canPlay = Source?.isTypeSupported(TYPE) ?? false;
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

function keepUp(video, buffered) {
  if (!buffered.length) return;
  const [start, end] = [buffered.start(buffered.length - 1), buffered.end(buffered.length - 1)];
  const lag = end - video.currentTime;
  if (video.currentTime < start || (lag > JUMP_LAG && !video.seeking)) {
    video.currentTime = Math.max(start, end - AIM_LAG);
  } else if (lag > HURRY_LAG || lag < AIM_LAG) {
    video.playbackRate = lag > HURRY_LAG ? HURRY_RATE : 1;
  }
}

async function forgetPlayed(video, buffer) {
  if (!buffer.buffered.length || video.currentTime - buffer.buffered.start(0) < 2 * KEPT_SECONDS) return;
  buffer.remove(0, video.currentTime - KEPT_SECONDS);
  await once(buffer, "updateend");
}

async function playOnce(video, url, connection) {
  let watchdog = setTimeout(() => connection.abort(), SILENT_MS);
  const response = await fetch(url, { signal: connection.signal });
  if (!response.ok) return;
  const source = new Source();
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  const [buffer, reader] = [source.addSourceBuffer(TYPE), response.body.getReader()];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(), SILENT_MS);
    buffer.appendBuffer(read.value);
    await once(buffer, "updateend");
    keepUp(video, buffer.buffered);
    await forgetPlayed(video, buffer);
  }
}

// Connects again whenever the stream breaks, until `hasEnded()`.
export async function play(video, url, hasEnded) {
  while (!hasEnded()) {
    const connection = new AbortController();
    await playOnce(video, url, connection).catch(() => {});
    connection.abort();
    await sleep(RETRY_MS);
  }
}
