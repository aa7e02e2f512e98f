"use strict";
// Builds each replay from its data, which report/replay_data.py and report/replay_table.py describe.
(() => {
const LONG_PILE = 14, TOP_CARDS = 4; // a long stock would push the hands off a small screen
const COLOURS = 8;

function make(tag, className, ...contents) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...contents);
  return element;
}

function coloured(element, side) {
  element.style.setProperty("--seat", `var(--side-${side % COLOURS})`);
  return element;
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);

// Each frame with all that the places hold then, and all that each seat remembers of them.
function unpack({ frames, words }) {
  let held = {}, marks = {}, decision = -1;
  return frames.map(([seat, stage, told, changes, views, menu]) => {
    held = { ...held };
    marks = { ...marks };
    for (const [place, ...change] of changes) {
      if (change.length === 1) held[place] = change[0];
      else if (change.length === 2) marks[[place, change[0]]] = change[1].map((at) => words[at]);
      else {
        const [caveat, sorted, start, gone, ...added] = change, cards = [...held[place]?.cards ?? []];
        cards.splice(start, gone, ...added.map((at) => words[at]));
        held[place] = { cards, sorted, caveat: words[caveat] };
      }
    }
    if (seat !== null) decision += 1;
    return { decision, seat, stage: words[stage], told, views, menu, held, marks };
  });
}

function drawChart({ chart, decisions, key }, byId) {
  byId("key").textContent = key;
  if (!chart) return byId("chart").parentNode.remove();
  byId("top").textContent = chart.top;
  byId("bottom").textContent = chart.bottom;
  if (chart.threshold === null) byId("threshold").remove();
  for (const end of ["y1", "y2"]) byId("threshold")?.setAttribute(end, chart.threshold);
  const blank = byId("chart").querySelector("polyline");
  blank.replaceWith(...chart.lines.map(({ heights, wins }, side) => {
    const line = coloured(blank.cloneNode(), side);
    line.setAttribute("points", heights.map((y, at) => `${100 * chart.decisions[at] / decisions},${y}`).join(" "));
    line.classList.toggle("winner", wins);
    return line;
  }));
  byId("legend").append(...chart.lines.map(({ name }, side) => coloured(make("span", "", name), side)));
}

// Returns the box of each place.
function layTable({ teams, players, sides, places }, byId) {
  const area = (id, ...heading) => Object.assign(make("div", "area", make("h5", "", ...heading)), { id });
  byId("table").append(
    ...teams.map(({ name, seats }, team) => coloured(area(`team-${team}`, capital(name)), sides[seats[0]])),
    ...players.map((player, seat) => {
      const team = teams.findIndex(({ seats }) => seats.includes(seat));
      const named = teams.length < players.length ? `, team ${team}` : "";
      return coloured(area(`seat-${seat}`, `Seat ${seat}${named} `, make("small", "", player)), sides[seat]);
    }));
  return places.map(({ name, seat, team }) => {
    const box = make("div", "place", make("small", "", name), make("div", ""));
    byId(seat !== null ? `seat-${seat}` : team !== null ? `team-${team}` : "shared").append(box);
    return box;
  });
}

function start(host, keyboard) {
  if (host.shadowRoot) return;
  const data = JSON.parse(host.firstElementChild.textContent), { words } = data;
  const root = host.attachShadow({ mode: "open" }), byId = (id) => root.getElementById(id);
  root.append(document.getElementById("replay-player").content.cloneNode(true));
  const frames = unpack(data), last = frames.length - 1, boxes = layTable(data, byId), log = byId("log");
  const about = data.about.join(" · "), memory = ["replay", location.pathname, host.id, data.number, about].join(" ");
  let current = 0, viewer = null; // a seat, or null for all that the page holds

  const told = (frame) => frame.views[viewer] ?? frame.told;
  const isOwn = (frame) => frame.seat !== null && (viewer === null || viewer === frame.seat);

  // A pile holds its cards, or their number if they are face down.
  function seen(at, frame) {
    const held = frame?.held[at], marks = frame?.marks[[at, viewer]];
    if (viewer === null || !held?.cards || data.places[at].seen.includes(viewer)) return held || 0;
    return marks?.length ? { cards: marks, caveat: " (face down)" } : held.cards.length;
  }

  function contents(place, held, before) {
    if (!place.seen) return [String(held || place.blank)];
    if (!held) return [make("span", "card none")];
    if (!held.cards) return [Object.assign(make("span", "card down", `×${held}`), { title: `${held} face down` })];
    const old = [...before.cards ?? []];
    const cards = held.cards.map((name) => {
      const at = old.indexOf(name);
      if (at >= 0) old.splice(at, 1);
      return make("span", `card${/[♥♦]/.test(name) ? " red" : ""}${at < 0 && current ? " new" : ""}`, name);
    });
    const caveat = held.caveat ? [make("small", "", held.caveat)] : [];
    if (place.seat !== null || place.isOpen || cards.length <= LONG_PILE) return [...cards, ...caveat];
    // A sorted pile has no top to show.
    const more = make("button", "card", held.sorted ? `${cards.length} cards` : `+${cards.length - TOP_CARDS}`);
    more.title = "Show the whole pile";
    more.addEventListener("click", () => {
      place.isOpen = true;
      host.focus({ preventScroll: true });
      show(current);
    });
    return held.sorted ? [more] : [more, ...cards.slice(-TOP_CARDS), ...caveat];
  }

  function entry(frame, at) {
    const [line, text, ...events] = told(frame), note = isOwn(frame) && data.notes[frame.decision];
    const mover = frame.seat === null ? [] : [make("b", "", `Seat ${frame.seat}:`), " "];
    const item = make("li", "", make("p", "", ...mover, words[text]), make("small", "", words[line]));
    if (note) item.append(make("q", "", note));
    const listed = events.map((event) => make("li", data.headings.includes(event) ? "pass" : "", words[event]));
    if (events.length) item.append(make("ul", "", ...listed));
    item.addEventListener("click", () => show(at));
    return frame.seat === null ? item : coloured(item, data.sides[frame.seat]);
  }

  function look(wanted) {
    const view = byId("view").value;
    viewer = view === "" ? null : Number(view);
    log.replaceChildren(...frames.map(entry));
    show(wanted);
  }

  function show(wanted) {
    log.children[current].removeAttribute("aria-current");
    current = Math.max(0, Math.min(last, wanted));
    const frame = frames[current], item = log.children[current], [line, , ...events] = told(frame);
    data.places.forEach((place, at) => {
      const now = seen(at, frame), before = seen(at, frames[current - 1]);
      boxes[at].hidden = place.name === "out" && !now;
      boxes[at].classList.toggle("changed", current > 0 && JSON.stringify(now) !== JSON.stringify(before));
      boxes[at].lastChild.replaceChildren(...contents(place, now, before));
    });
    for (const area of byId("table").children) area.classList.toggle("moving", area.id === `seat-${frame.seat}`);

    const sequel = frame.seat === null && current ? `: ${words[events[0]]}${events.length > 1 ? ", …" : ""}` : "";
    byId("now").textContent = item.firstChild.textContent + sequel;
    if (frame.stage) byId("now").prepend(make("b", "", frame.stage), " ");
    byId("counter").textContent = `${frame.decision + 1} / ${data.decisions}`;
    byId("slider").value = current;
    byId("slider").setAttribute("aria-valuetext", `${frame.decision + 1} of ${data.decisions} decisions made`);
    for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", current === 0);
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", current === last);

    const menu = isOwn(frame) ? frame.menu : [];
    byId("why").hidden = !line;
    byId("line").textContent = `The rule, at ${words[line]}`;
    byId("rule").textContent = data.rules[line] ?? "";
    byId("choices").hidden = !menu.length;
    byId("menu").replaceChildren(...menu.map(([text, worth, taken]) =>
      make("li", taken ? "taken" : "", make(taken ? "b" : "span", "", words[text]), make("small", "", words[worth]))));

    const isEnd = current === last && frame.decision + 1 === data.decisions;
    const x = isEnd ? 100 : 100 * Math.max(frame.decision, 0) / data.decisions;
    for (const end of ["x1", "x2"]) byId("cursor")?.setAttribute(end, x);
    item.setAttribute("aria-current", "step");
    log.scrollTop = item.offsetTop - Math.max(0, log.clientHeight - item.offsetHeight) / 2;
    try {
      sessionStorage.setItem(memory, JSON.stringify([current, byId("view").value]));
    } catch { /* a mail program's preview may have no storage */ }
  }

  byId("about").textContent = about;
  byId("slider").max = last;
  byId("cut").textContent = data.cut;
  byId("cut").hidden = !data.cut;
  byId("result").append(data.finished ? make("b", "", data.result) : data.result, ` ${data.scores}`);
  byId("result").classList.toggle("alert", !data.finished);
  drawChart(data, byId);

  const viewName = (seat) => seat === null ? "All cards shown" : `As seat ${seat} saw it`;
  byId("view").add(new Option(viewName(data.seat), ""));
  if (data.seat === null) data.players.forEach((_, seat) => byId("view").add(new Option(viewName(seat), seat)));
  byId("view").disabled = data.seat !== null;
  byId("view").addEventListener("change", () => look(current));

  const moves = { first: () => 0, previous: () => current - 1, next: () => current + 1, last: () => last };
  const keys = { Home: moves.first, ArrowLeft: moves.previous, ArrowRight: moves.next, End: moves.last };
  for (const [id, move] of Object.entries(moves)) byId(id).addEventListener("click", () => show(move()));
  keyboard.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(keys[event.key]());
  });
  byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
  byId("chart")?.addEventListener("click", (event) => {
    const box = byId("chart").getBoundingClientRect();
    const decision = Math.round(data.decisions * (event.clientX - box.left) / box.width);
    const at = frames.findIndex((frame) => frame.decision >= decision);
    show(at < 0 ? last : at);
  });

  let kept = null;
  try {
    kept = JSON.parse(sessionStorage.getItem(memory));
  } catch { /* it then starts at the deal */ }
  if (kept && data.seat === null) byId("view").value = kept[1];
  look(kept?.[0] ?? 0);
}

const hosts = document.querySelectorAll("[data-replay]");
if ("oneReplay" in document.body.dataset) return start(hosts[0], window);
const watcher = new IntersectionObserver((sightings) => {
  for (const { target, isIntersecting } of sightings) if (isIntersecting) start(target, target);
}, { rootMargin: "200px" });
for (const host of hosts) {
  watcher.observe(host);
  host.addEventListener("focus", () => start(host, host));
}
})();
