// Sends one file by the tus protocol. It goes on from the last byte after a lost connection, a restart or a reload.
import { one } from "./dom.js";

const FIRST_CHUNK = 16 << 20;
const SMALLEST_CHUNK = 1 << 18;
const LONGEST_WAIT_MS = 10_000;
const STALLED_MS = 120_000;

const keyOf = (file) => `upload ${file.name} ${file.size} ${file.lastModified}`;
export const forget = (file) => localStorage.removeItem(keyOf(file));
export const wasBegun = (file) => localStorage.getItem(keyOf(file)) !== null;

function ask(method, url, headers, body, signal) {
  const own = { "Tus-Resumable": "1.0.0", "X-CSRF-Token": one("[name=csrf-token]").content };
  return fetch(url, { method, body, headers: { ...own, ...headers }, signal: AbortSignal.any([signal, AbortSignal.timeout(STALLED_MS)].filter(Boolean)) });
}

export function giveUp(file) {
  if (wasBegun(file)) ask("DELETE", localStorage.getItem(keyOf(file))).catch(() => {}); // it expires anyway
  forget(file);
}

// Resolves to the upload's id. `onProgress` gets the bytes that have arrived, and whether the server is out of reach.
export async function upload(file, onProgress, signal) {
  let [offset, chunk, waitMs] = [null, FIRST_CHUNK, 0];
  while (offset !== file.size) {
    const url = localStorage.getItem(keyOf(file));
    const name = btoa(String.fromCharCode(...new TextEncoder().encode(file.name)));
    const part = offset !== null && (await file.slice(offset, offset + chunk).arrayBuffer().catch(() => null));
    if (part === null) throw new Error(`${file.name} can no longer be read. Choose it again to go on.`);
    const request = !url
      ? ["POST", "/uploads", { "Upload-Length": file.size, "Upload-Metadata": `filename ${name}` }, null]
      : part
        ? ["PATCH", url, { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" }, part]
        : ["HEAD", url, {}, null];
    const response = await ask(...request, signal).catch(() => null);
    signal.throwIfAborted();
    const status = response?.status ?? 503;
    offset = response?.ok ? Number(response.headers.get("Upload-Offset")) : null;
    if (response?.ok) {
      if (!url) localStorage.setItem(keyOf(file), response.headers.get("Location"));
      waitMs = 0;
      onProgress(offset, false);
    } else if (url && status === 404) forget(file);
    else if (part && status === 413 && chunk > SMALLEST_CHUNK) chunk >>= 2; // a proxy's limit
    else if (status === 409 || (status >= 500 && status !== 507)) {
      // Some proxies drop a body that is too large without an answer, and a slow line needs small chunks too.
      if (part && waitMs) chunk = Math.max(chunk >> 2, SMALLEST_CHUNK);
      onProgress(null, true);
      await new Promise((resume) => setTimeout(resume, (waitMs = Math.min(2 * waitMs + 500, LONGEST_WAIT_MS))));
    } else throw new Error((await response.json().catch(() => null))?.detail ?? `The server refused the upload (error ${status}). Reload the page and choose the file again.`);
  }
  return localStorage.getItem(keyOf(file)).split("/").pop();
}
