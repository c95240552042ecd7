"use strict";
const table = document.getElementById("class");
const body = table.tBodies[0];
const search = document.getElementById("search");
const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const rows = Array.from(body.rows, row => ({
  row,
  words: plain(Array.from(row.querySelectorAll(":scope > :not(.n)"), cell => cell.textContent).join(" ")),
}));

function filter() {
  const wanted = plain(search.value).split(/\s+/);
  let shown = 0;
  for (const { row, words } of rows) {
    row.hidden = !wanted.every(word => words.includes(word));
    shown += !row.hidden;
  }
  document.getElementById("shown").value = `${shown} of ${rows.length}`;
}

function sort(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  // No score sorts below zero.
  const amount = text => (isNaN(text) ? -1 : Number(text));
  const compare = heading.classList.contains("n") ? (a, b) => amount(a) - amount(b) : collator.compare;
  const keyed = rows.map(({ row }) => [row.cells[heading.cellIndex].textContent, row]);
  keyed.sort(([a], [b]) => sign * compare(a, b));
  body.replaceChildren();
  for (const [, row] of keyed) body.append(row);
}

for (const heading of table.tHead.rows[0].cells) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  if (heading.title) button.setAttribute("aria-label", heading.title);
  heading.append(button);
  heading.addEventListener("click", () => sort(heading));
}
search.addEventListener("input", filter);
document.getElementById("tools").hidden = false;
filter();
