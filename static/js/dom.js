export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Also for elements that arrive later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export function showProblem(form, message = "") {
  Object.assign(one("[data-problem]", form), { textContent: message, hidden: !message });
}

// The response, or null once the reason has been shown in the form. A plain object or an array goes as JSON.
export async function post(form, url, body) {
  const isJson = Array.isArray(body) || body?.constructor === Object;
  const headers = { "X-CSRF-Token": one("[name=csrf-token]").content, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(url, { method: "POST", headers, body: isJson ? JSON.stringify(body) : body }).catch(() => null);
  const problem = response?.ok ? null : await response?.json().catch(() => null);
  showProblem(form, response?.ok ? "" : (problem?.detail ?? "The server could not be reached, so nothing was saved. Try again."));
  return response?.ok ? response : null;
}

export const postFile = (form, url, file) => post(form, `${url}?${new URLSearchParams({ filename: file.name })}`, file);
