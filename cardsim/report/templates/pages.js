"use strict";
// The style sheet shows the page that the address names. This only adds what a style sheet cannot do.
(() => {
const title = document.title;

function arrive() {
  const target = document.querySelector(":target"), page = target?.closest(".page") ?? document.querySelector(".page");
  for (let fold = target?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  document.title = page.dataset.title ? `${page.dataset.title} · ${title}` : title;
  for (const link of document.querySelectorAll("body > nav a")) {
    if (link.hash === `#${page.dataset.of ?? page.id}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}
for (const event of ["hashchange", "load"]) addEventListener(event, arrive);

const opened = [];
addEventListener("beforeprint", () => {
  opened.push(...document.querySelectorAll("details.fold:not([open])"));
  for (const fold of opened) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of opened.splice(0)) fold.open = false;
});
})();
