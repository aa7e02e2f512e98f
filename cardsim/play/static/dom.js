// Building elements. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

/** `make("div.a.b", child, ...)`. Children that are null, false or "" are left out. */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Words in which playing cards stand out, the red ones in red. */
export function words(text) {
  const parts = text.split(/([^\s(]{1,3}[♠♥♦♣])/);
  return parts.map((part, at) => (at % 2 ? make(/[♥♦]/.test(part) ? "b.red" : "b", part) : part));
}

/** A move in words, with the bookkeeping that follows its cards in the background. */
export function moveWords(text) {
  const [, main, rest] = text.match(/^((?:play|take|draw|move) .*?)(, (?:set|add) .*)$/) ?? [null, text];
  return [...words(main), rest ? make("span.aside", words(rest)) : ""];
}

const SEAT_COLOURS = ["#e69f00", "#56b4e9", "#e07ab1", "#35c497", "#e8743b", "#9d8cf0", "#c9c13c", "#9aa7b2"];
export const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];

export function dot(seat) {
  const element = make("i.dot");
  element.style.background = seatColour(seat);
  return element;
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
