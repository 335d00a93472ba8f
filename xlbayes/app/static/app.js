"use strict";

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("over");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  });
}
// A file that misses its place must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

for (const control of document.querySelectorAll("[data-submit]")) {
  control.addEventListener("change", () => control.form.requestSubmit());
}
for (const button of document.querySelectorAll("[data-back]")) {
  button.addEventListener("click", () => history.back());
}

const busy = document.getElementById("busy");
addEventListener("submit", () => (busy.hidden = false));
addEventListener("pageshow", () => (busy.hidden = true));

async function follow(bar) {
  const steps = document.getElementById("steps");
  try {
    for (;;) {
      const { finished, done, total } = await (await fetch(bar.dataset.poll)).json();
      if (finished) return location.reload();
      if (total > 1) Object.assign(bar, { max: total, value: done });
      steps.textContent = total > 1 ? `${done.toLocaleString()} of ${total.toLocaleString()}` : "Working…";
    }
  } catch {
    steps.textContent = "xlbayes has stopped. Start it again to go on.";
  }
}
document.querySelectorAll("[data-poll]").forEach(follow);

// A rubric's ticks show their sum in the empty box for points. Typing points clears the ticks.
const ticks = [...document.querySelectorAll("[data-rubric] input")];
if (ticks.length) {
  const points = ticks[0].form.elements.points;
  const automatic = points.placeholder;
  const showSum = () => {
    const ticked = ticks.filter((tick) => tick.checked);
    const sum = ticked.reduce((total, tick) => total + Number(tick.dataset.points), 0);
    points.placeholder = ticked.length ? Number(sum.toFixed(10)) : automatic;
  };
  ticks[0].form.addEventListener("input", ({ target }) => {
    if (target === points) ticks.forEach((tick) => (tick.checked = false));
    else if (ticks.includes(target)) points.value = "";
    showSum();
  });
  showSum();
}
