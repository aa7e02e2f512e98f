"use strict";
// The style sheet shows the page that the address names. This only adds what a style sheet cannot do.
(() => {
const title = document.title, pages = [...document.querySelectorAll(".page")];

function arrive() {
  const target = document.querySelector(":target"), page = target?.closest(".page") ?? pages[0];
  for (let fold = target?.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  for (const each of pages) each.classList.toggle("shown", each === page);
  page.parentNode.classList.toggle("alone", page !== pages[0]);
  document.title = page.dataset.title ? `${page.dataset.title} · ${title}` : title;
  for (const link of document.querySelectorAll("body > nav a")) {
    if (link.hash === `#${page.dataset.of ?? page.id}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  // A browser goes back to its place before the page has changed, or else to the top.
  const place = history.state?.place;
  if (place !== undefined) requestAnimationFrame(() => scrollTo(0, place));
}
for (const event of ["hashchange", "load"]) addEventListener(event, arrive);

let waiting;
const keepPlace = () => history.replaceState({ place: scrollY }, "");
addEventListener("scroll", () => {
  clearTimeout(waiting);
  waiting = setTimeout(keepPlace, 300);
});
addEventListener("click", (event) => {
  if (event.target.closest("a")) keepPlace();
});

const opened = [];
addEventListener("beforeprint", () => {
  opened.push(...document.querySelectorAll("details.fold:not([open])"));
  for (const fold of opened) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of opened.splice(0)) fold.open = false;
});
})();
