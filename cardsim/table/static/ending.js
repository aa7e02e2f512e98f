// The end of a game: the result, the lead history and the review.

import { dot, draw, make, seatColour, words } from "./dom.js";

export function verdict(state) {
  if (!state.result) return "The game stopped early";
  const { ranks, scores } = state.result;
  if (ranks.length === 1) return `You scored ${scores[0]}`;
  const winners = state.names.filter((_, seat) => ranks[seat] === 1);
  if (winners.length === ranks.length) return "A tie";
  return `${new Intl.ListFormat("en").format(winners)} ${winners.length > 1 || winners[0] === "You" ? "win" : "wins"}`;
}

export function standings({ result, names, viewer }) {
  const seats = names.map((_, seat) => seat).sort((one, other) => result.ranks[one] - result.ranks[other]);
  const row = (seat) =>
    make(
      `tr.${seat === viewer ? "own" : ""}`,
      make("td", result.ranks[seat]),
      make("td", dot(seat), names[seat]),
      make("td", `${result.scores[seat]}`),
    );
  return make("table", make("tr", ["Rank", "Player", "Score"].map((name) => make("th", name))), seats.map(row));
}

export function leadChart(leads, { names, viewer }) {
  const [left, right, top, bottom] = [24, 312, 10, 140];
  const last = leads.at(-1).decision;
  const x = (decision) => left + ((right - left) * (decision - 1)) / Math.max(1, last - 1);
  const y = (rank) => top + ((bottom - top) * (rank - 1)) / (names.length - 1);
  const chart = draw("svg", { viewBox: "0 0 320 162", role: "img", "aria-label": "Each seat's expected rank through the game" });
  names.forEach((_, at) => {
    chart.append(draw("line", { x1: left, x2: right, y1: y(at + 1), y2: y(at + 1), class: "rule" }));
    if (names.length <= 10) chart.append(draw("text", { x: left - 8, y: y(at + 1) + 4, "text-anchor": "end" }, at + 1));
  });
  chart.append(draw("text", { x: left, y: 158 }, "first move"), draw("text", { x: right, y: 158, "text-anchor": "end" }, "result"));
  for (const seat of [...names.keys()].sort((one, other) => (one === viewer) - (other === viewer))) {
    const points = leads.map((lead) => `${x(lead.decision)},${y(lead.ranks[seat])}`).join(" ");
    const stroke = { stroke: seatColour(seat), "stroke-width": seat === viewer ? 3 : 1.6 };
    chart.append(draw("polyline", { points, ...stroke }, draw("title", {}, names[seat])));
  }
  return make("figure.leads", make("figcaption", make("b", "Lead history"), " Expected rank, as each mover could judge it"), chart);
}

const figures = ({ cost, margin }) => `${cost.toFixed(2)} ± ${margin.toFixed(2)}`;

export function reviewOf(review, names) {
  const clear = review.departures.filter((one) => one.clear).sort((one, other) => other.cost - one.cost);
  const tally = (count, label) => make("div", make("b", `${count}`), label);
  const item = (one) =>
    make(
      "li",
      make("span.cost", figures(one)),
      make("p.small", `Decision ${one.decision}${one.hinted ? ", after a hint" : ""}`),
      make("p", make("span.label", "Played"), words(one.played)),
      make("p", make("span.label", "Better"), words(one.better)),
      one.note && make("p", make("span.label", "Note"), make("i", one.note)),
    );
  const total = review.departures.length ? `All departures together cost ${figures(review)} in ${review.unit}. ` : "";
  return make(
    "section",
    make("h3", dot(review.seat), names[review.seat]),
    make(
      "div.tally",
      tally(review.choices - review.departures.length, "as a strong player"),
      tally(review.departures.length - clear.length, "too close to call"),
      tally(clear.length, "clearly worse"),
    ),
    make("p.small", `${total}A cost is estimated from what the seat knew then; ± is its 99% interval.`),
    make("ol", clear.map(item)),
  );
}
