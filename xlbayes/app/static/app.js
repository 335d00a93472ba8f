"use strict";
// Listeners are on the window, so that they hold for whatever is merged into the page later.

const on = (type, selector, act) =>
  addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) act(found, event);
  });

// Dropping files and folders

async function filesOf(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let some; (some = await next()).length; ) entries.push(...some);
  return (await Promise.all(entries.map(filesOf))).flat();
}

on("dragover", ".drop", (zone) => zone.classList.add("over"));
on("dragleave", ".drop", (zone) => zone.classList.remove("over"));
on("drop", ".drop", async (zone, { dataTransfer }) => {
  zone.classList.remove("over");
  const found = [...dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesOf(entry) : [item.getAsFile()];
  });
  const files = (await Promise.all(found)).flat();
  const input = zone.querySelector("input");
  if (!files.length || (files.length > 1 && !input.multiple)) {
    zone.querySelector(".chosen").textContent = files.length ? "Drop one file only." : "That holds no files.";
    return;
  }
  const chosen = new DataTransfer();
  files.forEach((file) => chosen.items.add(file));
  input.files = chosen.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
on("change", ".drop", (zone, { target: { files } }) => {
  zone.querySelector(".chosen").textContent = files.length > 1 ? `${files.length} files` : files[0]?.name ?? "";
});
// A file that misses its place must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

// Sending a form, once

on("click", "form button:not([type=button])", (_, event) => event.detail > 1 && event.preventDefault());
on("change", "[data-submit]", (control) => control.form.requestSubmit());
on("click", "[data-back]", () => history.back());
// A form with data-download is answered with a file, so its page stays.
on("submit", "form:not([data-download])", (_, event) => {
  if (event.defaultPrevented || event.submitter?.hasAttribute("data-download")) return;
  if (waiting.has("page")) event.preventDefault();
  else wait("page");
});

// Progress

const busy = document.getElementById("busy");
const waiting = new Set();
const pause = () => new Promise((resume) => setTimeout(resume, 300));

async function showProgress(place, name) {
  const query = name ? `?name=${name}` : "";
  const { finished, title, done, total } = await (await fetch(document.body.dataset.progress + query)).json();
  const bar = place.querySelector("progress");
  if (total > 1) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  const steps = total > 1 ? `: ${done.toLocaleString()} of ${total.toLocaleString()}` : "…";
  if (!finished) place.querySelector("span").textContent = title + steps;
  return finished;
}

async function wait(what) {
  waiting.add(what);
  busy.querySelector("span").textContent = "Working…";
  for (await pause(); waiting.has(what); await pause()) {
    busy.hidden = false;
    document.body.classList.add("waiting");
    await showProgress(busy).catch(() => {});
  }
}

function stopWaiting(what) {
  waiting.delete(what);
  busy.hidden ||= !waiting.size;
  document.body.classList.toggle("waiting", !busy.hidden);
}

async function follow(card) {
  while (!(await showProgress(card, card.dataset.task)));
  location.replace(card.dataset.outcome);
}

const stopped = () => (document.getElementById("stopped").hidden = false);
document.querySelectorAll("[data-task]").forEach((card) => follow(card).catch(stopped));
if (document.body.dataset.address) history.replaceState(null, "", document.body.dataset.address);
addEventListener("pageshow", () => stopWaiting("page"));
addEventListener("focus", () => fetch(`${document.body.dataset.progress}?name=`).then((reply) => reply.ok || stopped(), stopped));
addEventListener("htmx:sendError", stopped);

// Live forms

const typedSinceSent = new Set();
addEventListener("input", ({ target }) => typedSinceSent.add(target));
addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  typedSinceSent.clear();
  wait(xhr);
  xhr.addEventListener("load", () => xhr.status === 403 && stopped());
  xhr.addEventListener("loadend", () => stopWaiting(xhr));
});
// What comes back neither undoes newer typing nor closes what the user opened.
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name, element, change) =>
  !(name === "value" && typedSinceSent.has(element)) && !(name === "open" && change === "remove");

// Menus close as menus do

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
on("keydown", ".menu[open]", (menu, { key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
