"use strict";
// `on` is from app.js.

// The browser's Back shows no grade that has changed since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Finding a student, whatever the accents and the order of their names

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

on("input", "#find", ({ value }) => {
  const words = plain(value).match(/[^\s,]+/g) ?? [];
  const rows = [...document.querySelectorAll(".students tbody tr")];
  for (const row of rows) row.hidden = !words.every((word) => plain(row.textContent).includes(word));
  const found = rows.filter((row) => !row.hidden).length;
  document.getElementById("found").textContent = words.length ? `${found} of ${rows.length}` : "";
});
on("keydown", "#find", (_, { key }) => {
  const found = document.querySelectorAll(".students tbody tr:not([hidden]) a");
  if (key === "Enter" && found.length === 1) found[0].click();
});

// An upload file is no longer offered once its choices are changed.
on("input", ".card:has([data-made])", (card) => card.querySelector("[data-made]").remove());

// A rubric's ticks show their sum in the empty box for points. Typing points clears the ticks.

function showSum(form, changed) {
  const { points } = form.elements;
  const ticks = [...form.querySelectorAll("[data-rubric] input")];
  if (changed === points) ticks.forEach((tick) => (tick.checked = false));
  else if (ticks.includes(changed)) points.value = "";
  const ticked = ticks.filter((tick) => tick.checked);
  const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), 0);
  points.placeholder = ticked.length ? Number(sum.toFixed(10)) : points.dataset.automatic;
}
on("input", "form:has([data-rubric])", (form, { target }) => showSum(form, target));
document.querySelectorAll("form:has([data-rubric])").forEach((form) => showSum(form));

on("click", "[data-nothing]", (button, { detail: byMouse }) => {
  const { form } = button;
  if (byMouse) button.blur(); // so that Enter saves
  form.elements.points.value = 0;
  showSum(form, form.elements.points);
});
on("click", "[data-reuse]", (button) => {
  const { comment } = button.form.elements;
  if (!comment.value.includes(button.textContent)) comment.value = `${comment.value} ${button.textContent}`.trim();
  comment.focus();
});
on("keydown", "[data-reuse]", (button, event) => {
  const next = { ArrowDown: button.nextElementSibling, ArrowUp: button.previousElementSibling }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  next?.focus();
});

// The browser asks before a decision that was typed is left unsaved.

let sentForm;
on("submit", "form", (form) => (sentForm = form));
addEventListener("beforeunload", (event) => {
  const isEdited = (box) => box.value !== box.defaultValue || box.checked !== box.defaultChecked;
  const boxes = [...document.querySelectorAll("[name=points], [name=tick], [name=comment]")];
  if (boxes.some((box) => box.form !== sentForm && isEdited(box))) event.preventDefault();
  sentForm = null;
});

// Marking from the keyboard. Single keys can be turned off, as WCAG 2.1.4 asks.

const marking = document.querySelector("[data-keys]");
if (marking) {
  const singleKeys = document.getElementById("single-keys");
  singleKeys.checked = localStorage.singleKeys !== "false";
  singleKeys.addEventListener("change", () => (localStorage.singleKeys = singleKeys.checked));
  marking.querySelector("[name=points][autofocus]")?.select();

  // Keys are lost while a page loads, and the rest of them would give a wrong mark.
  // So keys count only after a short pause.
  let settling;
  const awaitPause = () => {
    clearTimeout(settling);
    settling = setTimeout(() => (marking.dataset.keys = "ready"), 300);
  };
  awaitPause();

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!marking.dataset.keys && (key.length === 1 || key === "Enter")) {
      event.preventDefault();
      if (!event.repeat) document.getElementById("too-early").hidden = false;
      return awaitPause();
    }
    if (key === "Escape") return target.blur();
    if (key === "Enter") {
      if (event.shiftKey || target.matches("a, button, summary")) return;
      event.preventDefault();
      return event.repeat || marking.requestSubmit();
    }
    const isTyping = target.matches("textarea") || (target.matches("[data-key=p]") && !/^\p{L}$/u.test(key));
    const control = [...marking.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
    if (!control || isTyping || !singleKeys.checked || event.repeat) return;
    event.preventDefault();
    if (control.matches("textarea, [data-key=p], [data-reuse]")) return control.focus();
    document.activeElement.blur();
    control.click();
  });
}
