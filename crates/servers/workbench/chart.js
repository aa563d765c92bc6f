// A line chart, for results that follow the form.

import { h, s } from "./dom.js";

const COLOURS = ["#0b6fb0", "#c85a00", "#1b7f4d", "#7a4fb0"];
const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [420, 48, 404, 12, 200];

/** Round ticks that hold the values, and the map from a value to its place. */
function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 2.5, 5, 10].find((own) => own * power >= rough);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  const ticks = Array.from({ length: count + 1 }, (_, at) => Number(((first + at) * step).toPrecision(6)));
  return { ticks, place: (value) => from + ((to - from) * (value - ticks[0])) / (count * step) };
}

/**
 * @param {string} caption
 * @param {string} label Of the horizontal axis.
 * @param {{name: string, points: [number | null, number | null][], marked?: boolean}[]} all
 * @param {boolean} [fromZero] Whether the horizontal axis starts at zero.
 */
export function chart(caption, label, all, fromZero = true) {
  const series = all
    .map((own) => ({ ...own, points: own.points.filter((point) => point.every(Number.isFinite)) }))
    .filter((own) => own.points.length);
  if (!series.length) return null;
  const points = series.flatMap((own) => own.points);
  const x = scale([...points.map((own) => own[0]), ...(fromZero ? [0] : [])], LEFT, RIGHT);
  const y = scale([...points.map((own) => own[1]), 0], BOTTOM, TOP);
  const lines = series.map(({ name, points, marked }, at) => {
    const colour = COLOURS[at % COLOURS.length];
    const places = points.map(([a, b]) => [x.place(a), y.place(b)]);
    const key = LEFT + at * ((RIGHT - LEFT) / Math.max(2, series.length));
    return [
      s("polyline", { points: places.join(" "), fill: "none", stroke: colour, "stroke-width": 2 }),
      marked && places.map(([cx, cy]) => s("circle", { cx, cy, r: 4, fill: colour })),
      name && [s("circle", { cx: key, cy: 252, r: 4, fill: colour }), s("text", { x: key + 9, y: 256 }, name)],
    ];
  });
  return h("figure", {}, h("figcaption", {}, caption),
    s("svg", { viewBox: `0 0 ${WIDTH} 264`, role: "img", "aria-label": caption },
      y.ticks.map((own) => [
        s("line", { x1: LEFT, x2: RIGHT, y1: y.place(own), y2: y.place(own), stroke: "#e3e7ec" }),
        s("text", { x: LEFT - 8, y: y.place(own) + 4, "text-anchor": "end" }, own),
      ]),
      x.ticks.map((own) => s("text", { x: x.place(own), y: BOTTOM + 18, "text-anchor": "middle" }, own)),
      s("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 36, "text-anchor": "middle" }, label),
      lines));
}
