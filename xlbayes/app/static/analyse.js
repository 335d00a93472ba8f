"use strict";

on("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).innerText);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 2000);
});

// A download is made when it is asked for. The page shows that it is coming, or why it cannot.
on("click", "[data-made]", async (link, event) => {
  event.preventDefault();
  const address = link.href;
  if (waiting.size) return;
  wait(address);
  try {
    const reply = await fetch(address);
    if (reply.status === 403) return stopped();
    if (reply.ok) {
      const href = URL.createObjectURL(await reply.blob());
      Object.assign(document.createElement("a"), { href, download: link.download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } else {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      link.parentElement.querySelector(".problem")?.remove();
      link.parentElement.append(page.querySelector("main .problem"));
    }
  } catch {
    stopped();
  } finally {
    stopWaiting(address);
  }
});

// An error comes into view, and the focus goes on from a button that is gone.
addEventListener("htmx:afterSettle", () => {
  document.querySelector(".panel .error")?.scrollIntoView({ block: "nearest" });
  if (document.activeElement === document.body) document.getElementById("outcome")?.focus({ preventScroll: true });
});

// A result with nothing to draw leaves no gap.
const hideFailed = (image) => (image.hidden = image.complete && !image.naturalWidth);
addEventListener("error", ({ target }) => target.matches?.("#result img") && hideFailed(target), true);
document.querySelectorAll("#result img").forEach(hideFailed);
