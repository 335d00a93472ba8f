"use strict";

document.querySelector("[data-made] a")?.click();

const form = document.querySelector("[data-columns]");
const columns = new Map(Object.entries(JSON.parse(form?.dataset.columns ?? "{}")));

// Offer the codes of the row's column, or a box if it has too many or is compared as numbers.
// A value that the column lacks stays only with `keep`.
function offerCodes(row, keep) {
  const [picked, typed, sign] = ["picked", "typed", "sign"].map((part) => row.querySelector(`[data-${part}]`));
  const column = columnOf(row).value;
  const codes = !sign || sign.value.match(/^!?=$/) ? (columns.get(column) ?? []) : [];
  const value = picked.value || (typed.value && `=${typed.value}`);
  const listed = codes.length > 0 || !column || (keep && value === "=");
  const options = [["", ""], ...(listed ? codes : [])];
  if (listed && keep && !options.some(([each]) => each === value)) options.push([value, value.slice(1)]);
  picked.replaceChildren(...options.map(([each, text]) => new Option(text, each, false, each === value)));
  typed.value = !listed && keep ? value.slice(1) : "";
  [picked.hidden, typed.hidden] = [!listed, listed];
  const needed = sign ? Boolean(column) : "required" in row.dataset;
  [picked.required, typed.required] = [needed && listed, needed && !listed];
}

function columnOf(row) {
  return row.dataset.of ? form.querySelector(`[name="${row.dataset.of}"]`) : row.querySelector("select");
}

function rowsOfCodes() {
  return [...form.querySelectorAll("[data-picked]")].map((list) => list.parentElement);
}

function addRow(button) {
  const last = [...button.parentElement.querySelectorAll(".row")].at(-1);
  const row = last.cloneNode(true);
  delete row.dataset.required;
  for (const control of row.children) {
    Object.assign(control, { value: control.matches("[data-sign]") ? "=" : "", required: false });
  }
  last.after(row);
  if (row.querySelector("[data-picked]")) offerCodes(row, false);
  row.querySelector(":not([hidden], option)").focus();
}

if (form) {
  rowsOfCodes().forEach((row) => offerCodes(row, true));
  form.addEventListener("change", ({ target }) => {
    for (const row of rowsOfCodes()) {
      if (target === columnOf(row)) offerCodes(row, false);
      else if (target === row.querySelector("[data-sign]")) offerCodes(row, true);
    }
  });
  for (const button of form.querySelectorAll("[data-add]")) button.addEventListener("click", () => addRow(button));
}
