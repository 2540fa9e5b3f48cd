// Sends one file with tus-js-client. It goes on from the last byte after a lost connection, a restart or a reload.
// The retries are ours: the library's give up in the end, and begin the file anew if a restarting server answers 502.
import "../vendor/tus-js-client/tus.min.js";
import { csrfHeader, detailOf, one } from "./dom.js";
import { _ } from "./translation.js";

const { Upload } = window.tus;
const FIRST_CHUNK_BYTES = 16 * 2 ** 20;
const SMALLEST_CHUNK_BYTES = 2 ** 18;
const CHUNK_DIVISOR = 4;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 10_000;
const STALLED_MS = 120_000; // without a byte sent or an answer, the connection is taken for dead

// The address of the colleague for whom this page uploads, if any. An upload takes room in that account alone.
export const owner = one("#upload").dataset.owner ?? "";
export const keyOf = (file) => `upload ${file.name} ${file.size} ${file.lastModified} ${owner}`.trim();
const urlOf = (file) => localStorage.getItem(keyOf(file));
export const forget = (file) => localStorage.removeItem(keyOf(file));
export const wasBegun = (file) => urlOf(file) !== null;

export function giveUp(file) {
  const options = { headers: csrfHeader(), retryDelays: null };
  if (wasBegun(file)) Upload.terminate(urlOf(file), options).catch(() => {}); // it expires anyway
  forget(file);
}

class Unreadable extends Error {
  constructor({ name }) {
    super(_("{name} can no longer be read. Choose it again to go on.", { name }));
  }
}

// Reads each chunk before it is sent. Otherwise a card that has been pulled out looks like a lost connection.
const fileReader = {
  openFile: async (file) => ({
    size: file.size,
    slice: (start, end) =>
      file.slice(start, end).arrayBuffer().then(
        (value) => ({ value }),
        () => Promise.reject(new Unreadable(file)),
      ),
    close() {},
  }),
};

// Sends until the file is whole, and gives null, or until something fails, and gives the library's error.
function attempt(file, chunkSize, { onSent, onArrived }, signal) {
  let watchdog, stop;
  return new Promise((resolve) => {
    const watch = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(stop, STALLED_MS);
    };
    const transfer = new Upload(file, {
      ...(wasBegun(file) ? { uploadUrl: urlOf(file) } : { endpoint: "/uploads" }),
      metadata: { filename: file.name, ...(owner && { owner }) },
      headers: csrfHeader(),
      chunkSize,
      fileReader,
      retryDelays: null,
      storeFingerprintForResuming: false,
      onBeforeRequest: () => signal.throwIfAborted(),
      onUploadUrlAvailable: () => localStorage.setItem(keyOf(file), transfer.url),
      onProgress: (sent) => {
        watch();
        onSent(sent);
      },
      onChunkComplete: (_size, offset) => onArrived(offset),
      onSuccess: () => resolve(null),
      onError: resolve,
    });
    stop = () => {
      transfer.abort();
      resolve(new Error("The upload has stopped."));
    };
    signal.addEventListener("abort", stop);
    watch();
    transfer.start();
  }).finally(() => {
    clearTimeout(watchdog);
    signal.removeEventListener("abort", stop);
  });
}

function pause(milliseconds, signal) {
  const over = AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]);
  return new Promise((resume) => over.addEventListener("abort", resume));
}

// Resolves to the upload's id. `onProgress` gets the bytes sent so far, and whether the server is out of reach.
export async function upload(file, onProgress, signal) {
  let chunkSize = FIRST_CHUNK_BYTES;
  let waitMs = 0;
  const shrinkChunks = () => (chunkSize = Math.max(chunkSize / CHUNK_DIVISOR, SMALLEST_CHUNK_BYTES));
  // After a failure, only a chunk that has arrived shows that the connection is back.
  const onSent = (sent) => waitMs || onProgress(sent, false);
  const onArrived = (offset) => {
    waitMs = 0;
    onProgress(offset, false);
  };

  while (true) {
    signal.throwIfAborted();
    const error = await attempt(file, chunkSize, { onSent, onArrived }, signal);
    signal.throwIfAborted();
    if (!error) break;
    if (error.causingError instanceof Unreadable) throw error.causingError;
    const status = error.originalResponse?.getStatus();
    const wasChunk = error.originalRequest?.getMethod() === "PATCH";
    if (status === 404 && wasBegun(file)) {
      forget(file); // it has expired, and begins again
    } else if (status === 413 && wasChunk && chunkSize > SMALLEST_CHUNK_BYTES) {
      shrinkChunks(); // a proxy's limit
    } else if (isPassing(status)) {
      if (wasChunk && waitMs) shrinkChunks(); // some proxies drop a body that is too large without an answer
      onProgress(null, true);
      waitMs = Math.min(2 * waitMs + FIRST_WAIT_MS, LONGEST_WAIT_MS);
      await pause(waitMs, signal);
    } else {
      throw new Error(
        detailOf(error.originalResponse.getBody()) ??
          _("The server refused the upload (error {status}). Reload the page and choose the file again.", { status }),
      );
    }
  }
  onArrived(file.size);
  return urlOf(file).split("/").pop();
}

// No answer, a time-out, an offset that has moved on, or a server that is restarting. A full disk does not pass.
const isPassing = (status) => !status || status === 408 || status === 409 || (status >= 500 && status !== 507);
