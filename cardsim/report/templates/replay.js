"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const log = byId("log"), entries = [...log.children], last = entries.length - 1;
const LONG_PILE = 14, TOP_CARDS = 4; // a long stock would push the hands off a small screen
let current = 0;

function make(tag, className, ...contents) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...contents);
  return element;
}

const boxes = data.places.map((place) => {
  const box = make("div", "place", make("small", "", (place.team === null ? "" : `team ${place.team}'s `) + place.name), make("div", ""));
  byId(place.seat === null ? "shared" : `seat-${place.seat}`).append(box);
  return box;
});

// A pile holds its cards, or their number if they are face down. A sorted one has no top to show.
function contents(place, held, before) {
  if (place.kind === "cell") return [String(held || place.blank)];
  if (!held) return [make("span", "card none")];
  if (!held.cards) return [Object.assign(make("span", "card down", `×${held}`), { title: `${held} face down` })];
  const old = [...before?.cards ?? []];
  const cards = held.cards.map((name) => {
    const at = old.indexOf(name);
    if (at >= 0) old.splice(at, 1);
    return make("span", `card${/[♥♦]/.test(name) ? " red" : ""}${at < 0 && current ? " new" : ""}`, name);
  });
  if (held.caveat) cards.push(make("small", "", held.caveat));
  if (place.seat !== null || place.isOpen || held.cards.length <= LONG_PILE) return cards;
  const more = make("button", "card", held.sorted ? `${held.cards.length} cards` : `+${cards.length - TOP_CARDS}`);
  more.title = "Show the whole pile";
  more.addEventListener("click", () => {
    place.isOpen = true;
    show(current);
  });
  return held.sorted ? [more] : [more, ...cards.slice(-TOP_CARDS)];
}

function show(wanted) {
  entries[current].removeAttribute("aria-current");
  current = Math.max(0, Math.min(last, wanted));
  const frame = data.frames[current], entry = entries[current], changed = data.changes[current];
  const before = Object.assign({}, ...data.changes.slice(0, current)), now = { ...before, ...changed };
  data.places.forEach((place, at) => {
    boxes[at].hidden = place.name === "out" && !now[at];
    boxes[at].classList.toggle("changed", current > 0 && at in changed);
    boxes[at].lastChild.replaceChildren(...contents(place, now[at], before[at]));
  });
  for (const area of byId("table").children) area.classList.toggle("moving", area.id === `seat-${frame.seat}`);

  const events = [...entry.querySelectorAll("li")].map((item) => item.textContent);
  const sequel = frame.seat === null && current ? `: ${events[0]}${events.length > 1 ? ", …" : ""}` : "";
  byId("now").textContent = entry.firstChild.textContent + sequel;
  if (frame.stage) byId("now").prepend(make("b", "", frame.stage), " ");
  byId("counter").textContent = `${frame.decision + 1} / ${data.decisions}`;
  byId("slider").value = current;
  byId("slider").setAttribute("aria-valuetext", `${frame.decision + 1} of ${data.decisions} decisions made`);
  for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", current === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", current === last);

  byId("why").hidden = !frame.line;
  byId("line").textContent = `The rule, at ${frame.line}`;
  byId("rule").textContent = data.rules[frame.line] ?? "";
  byId("choices").hidden = !frame.menu.length;
  byId("menu").replaceChildren(...frame.menu.map(([text, worth, taken]) =>
    make("li", taken ? "taken" : "", make(taken ? "b" : "span", "", text), make("small", "", worth))));

  const isEnd = current === last && frame.decision + 1 === data.decisions;
  const x = isEnd ? 100 : 100 * Math.max(frame.decision, 0) / data.decisions;
  for (const end of ["x1", "x2"]) byId("cursor")?.setAttribute(end, x);
  entry.setAttribute("aria-current", "step");
  log.scrollTop = entry.offsetTop - Math.max(0, log.clientHeight - entry.offsetHeight) / 2;
}

const moves = { first: () => 0, previous: () => current - 1, next: () => current + 1, last: () => last };
const keys = { Home: moves.first, ArrowLeft: moves.previous, ArrowRight: moves.next, End: moves.last };
for (const [id, move] of Object.entries(moves)) byId(id).addEventListener("click", () => show(move()));
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "PRE") return;
  event.preventDefault();
  show(keys[event.key]());
});
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
entries.forEach((entry, at) => entry.addEventListener("click", () => show(at)));
byId("chart")?.addEventListener("click", (event) => {
  const box = byId("chart").getBoundingClientRect();
  const decision = Math.round(data.decisions * (event.clientX - box.left) / box.width);
  const at = data.frames.findIndex((frame) => frame.decision >= decision);
  show(at < 0 ? last : at);
});
byId("controls").hidden = byId("table").hidden = false;
show(0);
