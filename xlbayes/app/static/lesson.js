"use strict";

// The workbook that was just made is saved once, and its link does not stay to go stale.
// The line that says so outlasts a preview that comes late, until the next change.
let saved = null;
addEventListener("htmx:afterSwap", () => {
  const link = document.querySelector("#status [download]");
  if (!link) return;
  saved = link.parentElement;
  link.click();
  link.remove();
});
addEventListener("input", () => (saved = null));
Idiomorph.defaults.callbacks.beforeNodeMorphed = (node) => node !== saved;

// An answer to a question is typed into its box.
on("click", "[data-box]", (answer) => {
  const box = document.getElementById(answer.dataset.box);
  box.value = answer.value;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// What is typed holds on every sheet, even if this sheet had that value already.
on("input", "#inputs [id^=box-]", (box) => {
  const mark = { type: "hidden", name: "changed", value: box.id.replace("box-", "") };
  document.getElementById("changed").append(Object.assign(document.createElement("input"), mark));
});

on("click", "#only", ({ form: { elements } }) => {
  for (const tick of elements.sheets) tick.checked = tick.value === elements.view.value;
  saved = null;
  htmx.trigger("#lesson", "submit");
});
