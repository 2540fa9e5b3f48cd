// The scripts' texts in the page's language, as app/translation.py gives them to the server's code.
export const language = document.documentElement.lang.split("-")[0];
// The page loads them before its other scripts. Awaiting them here would leave a loaded page deaf for a moment.
const texts = globalThis.translatedTexts ?? {};

function filled(text, values) {
  return text.replace(/\{(\w+)\}/g, (place, name) => values[name] ?? place);
}

export function _(text, values = {}) {
  return filled(texts[text] ?? text, values);
}

export function ngettext(singular, plural, count, values = {}) {
  return filled(texts[singular] ?? (count === 1 ? singular : plural), { count, ...values });
}
