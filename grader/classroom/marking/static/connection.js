// Talking to the server, and waiting for it if it has gone.

const ADDRESS = "grader-mark-address";
const RETRY_MS = 1000;
const alertBar = document.querySelector("#alert");

// The token changes at each start. A tab from before learns it when the new address is opened.
let base = new URL(".", location.href).href;
localStorage.setItem(ADDRESS, base);

export class Refusal extends Error {}

export function warn(text) {
  alertBar.textContent = text;
  alertBar.hidden = !text;
}

export async function request(path, options = {}) {
  for (let waited = false; ; waited = true) {
    // With no referrer at all, some browsers would send no true Origin either.
    const sent = fetch(new URL(path, base), { ...options, referrerPolicy: "strict-origin" });
    const response = await sent.catch(() => null);
    if (response && response.status !== 403) {
      if (waited) warn("");
      if (!response.ok) throw new Refusal(await response.text());
      return response;
    }
    warn("The server does not answer. Keep this tab open: start grader mark again and open its address, and this tab will save and carry on.");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    base = localStorage.getItem(ADDRESS) ?? base;
  }
}

export async function post(path, form) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(form) };
  return (await request(path, options)).json();
}
