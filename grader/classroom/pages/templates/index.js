"use strict";
const FIRST_ROWS = 250; // a longer table makes each keystroke slow
const byId = id => document.getElementById(id);
const table = byId("class");
const search = byId("search");
const headings = Array.from(table.tHead.rows[0].cells);
const folds = Array.from(document.querySelectorAll("details"));
const mistakeTitles = new Map(Object.entries(JSON.parse(byId("titles").textContent)));
const collator = new Intl.Collator(undefined, { numeric: true });

// What the reader has chosen. The browser's history keeps it while they read a report.
const view = { query: "", column: null, sign: 1, all: false, ...history.state };

// Letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function plain(text) {
  const letters = text.toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "");
  return letters.normalize("NFC").replace(/[^ -~]/g, letter => PLAIN[letter] ?? letter);
}

// A name in these scripts has no spaces, but a class list may hold its parts in either order.
function wordsOf(query) {
  return plain(query).replace(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ").split(/\s+/);
}

const rows = Array.from(table.tBodies[0].rows, row => {
  const texts = Array.from(row.querySelectorAll(":scope > :not(.n)"), cell => cell.textContent);
  const titles = texts.at(-1).split(", ").map(id => mistakeTitles.get(id) ?? "");
  return { row, words: plain([...texts, ...titles].join(" ")) };
});

function sort() {
  const heading = headings[view.column];
  if (!heading) return;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
  const isAmount = heading.classList.contains("n");
  for (const entry of rows) {
    const text = entry.row.cells[view.column]?.textContent ?? "";
    entry.key = isAmount ? Number(text) : text;
    entry.isBlank = Number.isNaN(entry.key) || (isAmount && entry.row.className === "absent");
  }
  const compare = isAmount ? (a, b) => a - b : collator.compare;
  rows.sort((a, b) => a.isBlank - b.isBlank || view.sign * compare(a.key, b.key) || 0);
}

function draw() {
  const wanted = wordsOf(view.query);
  const found = rows.filter(({ words }) => wanted.every(word => words.includes(word)));
  const shown = view.all ? found : found.slice(0, FIRST_ROWS);
  table.tBodies[0].replaceChildren(...shown.map(({ row }) => row));
  byId("shown").value = `${found.length} of ${rows.length}`;
  byId("more").hidden = shown.length === found.length;
  byId("more").textContent = `Show the other ${found.length - shown.length}`;
  byId("no-one").hidden = found.length > 0;
  byId("overview").hidden = view.query.trim() !== ""; // so that those found are right under the box
}

function remember() {
  view.open = folds.map(fold => fold.open);
  view.place = [scrollY, byId("rows").scrollLeft, byId("rows").scrollTop];
  history.replaceState(view, "");
}

function change(choices) {
  Object.assign(view, choices);
  if ("column" in choices) sort();
  draw();
}

headings.forEach((heading, column) => {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => change({ column, sign: view.column === column ? -view.sign : 1 }));
});
search.addEventListener("input", () => change({ query: search.value, all: false }));
byId("more").addEventListener("click", () => change({ all: true }));
addEventListener("beforeprint", () => change({ all: true }));
// A link is followed after its click, and a reload comes after `beforeunload`.
addEventListener("click", remember);
addEventListener("beforeunload", remember);

search.hidden = false;
search.value = view.query;
sort();
draw();
document.documentElement.className = "";
if (view.open?.length === folds.length) folds.forEach((fold, index) => (fold.open = view.open[index]));
if (view.place) {
  scrollTo(0, view.place[0]);
  byId("rows").scrollTo(view.place[1], view.place[2]);
}
