// The mark of the answer on the screen: reading its fields, saving them, and comments on lines.

import { post } from "./connection.js";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

let edits = 0;
let savedEdits = 0;

export const isUnsaved = () => edits !== savedEdits;

export function edited() {
  edits += 1;
  $("#status").textContent = "Saving…";
}

export function fill({ items = [], points = null, start = null, comment = "", lines = [] }) {
  for (const box of $$("[name=item]")) box.checked = items.some((item) => item.id === box.value);
  $("#points").value = start === null ? (points ?? "") : "";
  $("#comment").value = comment;
  showLineComments(lines);
  edited();
}

// Gives the server's receipt, or nothing if there was nothing to save.
export async function save() {
  const panel = $("#mark");
  if (!panel || !isUnsaved()) return null;
  const saving = edits;
  const receipt = await post("mark", {
    question: panel.dataset.question,
    targets: JSON.parse(panel.dataset.targets),
    items: $$("[name=item]:checked").map((box) => box.value),
    points: $("#points").value,
    comment: $("#comment").value.toWellFormed(),
    lines: $$(".on-line").map((field) => ({ ...field.line, comment: field.value.toWellFormed() })),
  });
  savedEdits = saving;
  const wasSettled = !$(".choice, #mark [data-action=save]");
  panel.dataset.targets = JSON.stringify(receipt.targets);
  $("#total").textContent = receipt.points ?? "–";
  $("#progress").innerHTML = receipt.progress;
  const badge = $("#state .badge");
  badge.textContent = badge.dataset.state = receipt.state;
  if (!isUnsaved()) $("#status").textContent = "Saved";
  return { surprise: receipt.surprise, isStale: !wasSettled || receipt.rubric !== panel.dataset.rubric };
}

export const codeRows = () => $$("[data-place] > [data-line]");

function lineOf(row) {
  const { file, cell } = JSON.parse(row.parentElement.dataset.place);
  return { place: { file, line: Number(row.dataset.line), cell }, code: row.textContent.trimEnd() };
}

function commentField(line) {
  const field = Object.assign(document.createElement("textarea"), { className: "on-line", rows: 1, line });
  field.ariaLabel = field.placeholder = `Comment on line ${line.place.line}`;
  field.value = line.comment ?? "";
  return field;
}

export function commentOn(row) {
  if (!row.nextElementSibling?.matches(".on-line")) row.after(commentField(lineOf(row)));
  row.nextElementSibling.focus();
}

// A mark outlasts changes of layout, so a line is looked for by its code first.
export function showLineComments(lines) {
  for (const field of $$(".on-line")) field.remove();
  for (const line of lines) {
    const same = codeRows().filter((row) => lineOf(row).code.trim() === line.code.trim());
    const row = same.find((each) => JSON.stringify(lineOf(each).place) === JSON.stringify(line.place)) ?? same[0];
    if (row) row.after(commentField({ ...line, ...lineOf(row) }));
    else $("#answer").append(commentField(line));
  }
}
