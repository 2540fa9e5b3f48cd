// What the browser can tell of a recording before it is sent. The server checks again, whatever the format.
import { element } from "./dom.js";
import { _ } from "./translation.js";

const HEADER_MS = 3000; // a browser may never say that it cannot read a format

export const totalSize = (files) => files.reduce((sum, file) => sum + file.size, 0);

async function readHeader(file) {
  const video = element("video", { preload: "metadata", src: URL.createObjectURL(file) });
  await new Promise((done) => {
    video.onloadedmetadata = video.onerror = done;
    setTimeout(done, HEADER_MS);
  });
  URL.revokeObjectURL(video.src);
  const seconds = Number.isFinite(video.duration) ? video.duration : 0;
  return { seconds, pixels: video.videoWidth * video.videoHeight };
}

// Why a recording's files would be refused, or "".
export async function refusal(files, { maxGb, maxHours, maxPixels }) {
  const name = files.map((file) => file.name).join(" + ");
  if (totalSize(files) > maxGb * 1e9) {
    return _("{name} is larger than this server’s limit of {limit} GB.", { name, limit: maxGb });
  }
  const headers = await Promise.all(files.map(readHeader));
  const seconds = headers.reduce((sum, header) => sum + header.seconds, 0);
  if (seconds > maxHours * 3600) return _("{name} is longer than {hours} hours.", { name, hours: maxHours });
  return headers.some(({ pixels }) => pixels > maxPixels) ? _("{name} has a picture larger than 4K.", { name }) : "";
}
