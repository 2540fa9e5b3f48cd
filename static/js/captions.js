// The transcript as the video's captions, on the clock of whichever recording plays.
import { _ } from "./translation.js";

export function connectCaptions(player) {
  const { data, video } = player;
  if (!data.tracks.transcript.length) return () => {};
  const track = video.addTextTrack("captions", _("Transcript"), data.language ?? "");
  const fill = () => {
    const { mode } = track;
    track.mode = "hidden"; // a disabled track lists no cues
    for (const cue of [...track.cues]) track.removeCue(cue);
    for (const { start, end, name } of data.tracks.transcript) {
      const times = [start, end].map((time) => (time - player.recording.start) / 1000);
      track.addCue(new VTTCue(...times, name.replaceAll("&", "&amp;").replaceAll("<", "&lt;")));
    }
    track.mode = mode;
  };
  for (const type of ["data", "view"]) player.addEventListener(type, fill);
  fill();
  return () => (track.mode = track.mode === "showing" ? "hidden" : "showing");
}
