// Asks the broadcast for its state, again and again.
import { language } from "../translation.js";

const POLL_MS = 500;
const ANSWER_MS = 10_000; // after which the connection counts as lost

export const address = (path) => `${location.pathname}/${path}?language=${language}`;
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Null while the broadcast cannot be reached. A link that is no longer known means that its broadcast is over.
export async function fetchState() {
  try {
    const response = await fetch(address("state"), { signal: AbortSignal.timeout(ANSWER_MS) });
    if (response.status === 404) return { hasEnded: true };
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

export async function followState(show) {
  for (;;) {
    const state = await fetchState();
    show(state);
    if (state?.hasEnded) return;
    await sleep(POLL_MS);
  }
}
