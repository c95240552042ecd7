// Keys, clicks and moving between screens. All that needs the server goes through one queue, and keys
// that are pressed meanwhile wait their turn, so that a quick marker's key never lands on the wrong answer.

import { Refusal, post, request, warn } from "./connection.js";
import { codeRows, commentOn, edited, fill, isUnsaved, save, showLineComments } from "./mark.js";

const PAUSE_MS = 1000; // in typing, after which a comment is saved
const $ = (selector) => document.querySelector(selector);
const isField = (element) => element.matches("textarea, input:not([type=checkbox])");

let showNames = false;
let queue = Promise.resolve();
let queued = 0;
let pause;
let isStale = false; // the screen no longer shows all that the server knows
let surprise = "";
const heldKeys = [];

// Raised to stop at something that the marker must see.
class Halt extends Error {}

function enqueue(step) {
  queued += 1;
  document.body.ariaBusy = "true";
  queue = queue.then(step).catch(fail).then(() => {
    queued -= 1;
    while (!queued && heldKeys.length) replay(heldKeys.shift());
    if (!queued) document.body.ariaBusy = "false";
  });
}

function fail(error) {
  heldKeys.length = 0;
  const inDialog = $("dialog[open] .error");
  if (inDialog) inDialog.textContent = error.message;
  else warn(error instanceof Refusal && isUnsaved() ? `Not saved. ${error.message}` : error.message);
  if (isUnsaved()) $("#status").textContent = "Not saved";
}

async function saveAll() {
  clearTimeout(pause);
  while (isUnsaved()) {
    const outcome = await save();
    isStale ||= outcome.isStale;
    surprise ||= outcome.surprise;
    warn(surprise);
  }
}

// Before leaving a screen.
async function settle() {
  await saveAll();
  if (surprise) {
    const message = surprise;
    await show(here());
    throw new Halt(message);
  }
}

async function saveAndStay() {
  await saveAll();
  if (isField(document.activeElement) || $("dialog[open]")) return;
  await settle();
  if (isStale) await show(here());
}

const here = () => $("#mark")?.dataset.here ?? relative(location);
const relative = (url) => (url.pathname.split("/").pop() || "./") + url.search;

async function show(path, { remember = false } = {}) {
  let response, page;
  do {
    await saveAll();
    response = await request(path, { headers: showNames ? { "Show-Names": "yes" } : {} });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } while (isUnsaved()); // something was typed or clicked while it loaded
  $("#screen").replaceWith(page.querySelector("#screen"));
  history[remember ? "pushState" : "replaceState"](null, "", response.url);
  if (remember) scrollTo(0, 0);
  isStale = false;
  surprise = "";
  warn("");
  prepare();
}

function prepare() {
  if ($("#mark")) showLineComments(JSON.parse($("#mark").dataset.lines));
  for (const row of codeRows()) row.tabIndex = -1;
  ($("[data-focus]") ?? $("#screen")).focus({ preventScroll: true });
}

function go(path) {
  enqueue(async () => {
    await settle();
    await show(path, { remember: true });
  });
}

function change(how) {
  how();
  edited();
  enqueue(saveAndStay);
}

const actions = {
  full: () => change(() => ($("#points").value = $("#mark").dataset.most)),
  zero: () => change(() => ($("#points").value = 0)),
  clear: () => change(() => fill({})),
  keep: (button) => change(() => fill(JSON.parse(button.dataset.mark))),
  save: () => change(() => {}),
  lines: () => codeRows()[0].focus(),
  open: (button) => {
    document.getElementById(button.dataset.opens).showModal();
    enter(document.activeElement);
  },
  help: () => $("#help").showModal(),
  close: (button) => button.closest("dialog").close(),
  names() {
    showNames = !showNames;
    enqueue(() => settle().then(() => show(here())));
  },
  update: () =>
    enqueue(async () => {
      await settle();
      $("#status").textContent = "Updating…";
      const { lines } = await post("update", {}).finally(() => ($("#status").textContent = ""));
      await show(here());
      const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
      $("#updated ul").replaceChildren(...items);
      $("#updated").showModal();
    }),
};

// Gives true if the key meant something here.
function press({ key, shiftKey }) {
  const focused = document.activeElement;
  if (isField(focused)) return pressInField(focused, key, shiftKey);
  if ($("dialog[open]")) return false;
  const rows = codeRows();
  if (rows.includes(focused)) {
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
    if (step) rows[rows.indexOf(focused) + step]?.focus();
    if (key === "Enter") commentOn(focused);
    if (key === "Escape") $("#screen").focus({ preventScroll: true });
    if (step || key === "Enter" || key === "Escape") return true;
  }
  if (key === "Enter" && focused.matches(":is(a, button, summary):focus-visible")) return false;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.split(" ").includes(key));
  if (!control) return false;
  if (!isField(control)) control.click();
  else enter(control);
  return true;
}

// Points are typed over, and a comment is added to.
function enter(field) {
  field.focus();
  field.setSelectionRange(field.matches("input") ? 0 : field.value.length, field.value.length);
}

function pressInField(field, key, shiftKey) {
  const isEnter = key === "Enter" && !shiftKey;
  if (isEnter && field.form) field.form.requestSubmit();
  else if (isEnter && field.id === "find") $("#found tr:not([hidden]) a")?.click();
  else if ((isEnter || key === "Escape") && !field.closest("dialog")) $("#screen").focus({ preventScroll: true });
  else return false;
  return true;
}

// The browser's own handling of a held key was prevented, so it is done here.
function replay(event) {
  if (press(event)) return;
  const focused = document.activeElement;
  if (event.key === "Escape") $("dialog[open]")?.close();
  else if (event.key === "Tab" && focused.form) (event.shiftKey ? focused.previousElementSibling : focused.nextElementSibling)?.focus();
  else if (!isField(focused)) return;
  else if (event.key === "Backspace") document.execCommand("delete");
  else if (event.key === "Enter") document.execCommand("insertText", false, "\n");
  else if ([...event.key].length === 1) document.execCommand("insertText", false, event.key);
}

document.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.isComposing || /^F\d/.test(event.key)) return;
  const isTyping = document.activeElement.matches("#points, #comment, .on-line") && !heldKeys.length;
  if (queued && !isTyping) {
    if (!event.repeat) heldKeys.push(event);
    event.preventDefault();
  } else if (press(event)) {
    event.preventDefault();
  }
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action], a[href]:not([download]), [data-place] > [data-line]");
  if (!control || event.ctrlKey || event.metaKey || control.closest(".prompt")) return;
  event.preventDefault();
  if (control.dataset.action) actions[control.dataset.action](control);
  else if (control.matches("a")) go(control.getAttribute("href"));
  else if (getSelection().isCollapsed) commentOn(control);
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "find") {
    const wanted = target.value.toLowerCase();
    for (const row of $("#found").rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  } else if (target.name === "item") {
    change(() => ($("#points").value = ""));
  } else if (!target.form) {
    edited();
    clearTimeout(pause);
    pause = setTimeout(() => enqueue(saveAndStay), PAUSE_MS);
  }
});

document.addEventListener("focusout", ({ target }) => {
  if (isField(target) && (isUnsaved() || surprise)) enqueue(saveAndStay);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const button = event.submitter?.name;
  if (button === "remove" && !confirm("Remove this item from the rubric, and from every answer that has it?")) return;
  // The screen is loaded anew afterwards, so what was typed in the rows beside this one is saved too.
  const isEdited = (row) => [...row.elements].some((field) => isField(field) && field.value !== field.defaultValue);
  const others = [...form.parentElement.querySelectorAll("form")].filter((row) => row !== form && isEdited(row));
  enqueue(async () => {
    await saveAll();
    for (const row of [...others, form]) {
      const pressed = row === form ? button : "";
      const typed = pressed === "empty" ? {} : Object.fromEntries(new FormData(row));
      await post(row.dataset.post, { ...JSON.parse(row.dataset.fields), ...typed, remove: pressed === "remove" });
      if (row !== form) row.remove();
    }
    await show(here());
    $("#status").textContent = "Saved";
  });
});

addEventListener("popstate", () => {
  const path = relative(location);
  enqueue(() => settle().then(() => show(path)));
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

prepare();
document.body.ariaBusy = "false";
