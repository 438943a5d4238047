// The lesson's one figure that is not a widget: crowds guessing the beans in a jar.
import { ask } from "../core/routes.js";
import { createSubscription } from "../core/subscription.js";
import { createChart } from "../ui/chart.js";
import { fill, h } from "../ui/dom.js";
import { sliderField } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { problemBox } from "../ui/problem.js";
import { createProgress } from "../ui/progress.js";
import { theme } from "../ui/theme.js";

const [root] = document.querySelectorAll(".crowds");
const params = new URLSearchParams({ shared: "0", size: `${root.getAttribute("data-size")}` });
const chart = createChart("Guesses, and each crowd’s average", 360);
const problem = h("div");
const whole = (/** @type {number} */ value) => count(Math.round(value));

/** @param {string} name @param {Omit<import("../ui/fields.js").SliderOptions, "onChange">} options */
function control(name, options) {
  const field = sliderField({
    ...options,
    onChange(value) {
      params.set(name, `${value}`);
      field.set(value);
      subscription.refresh();
    },
  });
  field.set(Number(params.get(name)));
  return field.element;
}

/** @param {Reply<"crowd">} reply @returns {ChartSpec} */
function describe({ truth, guesses, averages, ...measured }) {
  const { accent, ink, muted, paper } = theme();
  const y = averages.map((_, at) => at + 1);
  return {
    traces: [
      {
        name: "One guess",
        mode: "markers",
        hoverinfo: "x",
        marker: { color: muted, opacity: 0.4, size: 7 },
        x: guesses.flat(),
        y: guesses.flatMap((crowd, at) =>
          crowd.map((_, person) => y[at] + 0.2 * Math.sin(person * 2.4)),
        ),
      },
      {
        name: "Truth",
        mode: "lines",
        hoverinfo: "skip",
        x: [truth, truth],
        y: [0.4, y.length + 0.6],
        line: { color: ink, width: 1.5 },
      },
      {
        name: "Average",
        mode: "markers",
        hoverinfo: "x",
        x: averages,
        y,
        marker: { color: accent, symbol: "diamond", size: 16, line: { color: paper, width: 1.5 } },
      },
    ],
    layout: {
      showlegend: true,
      xaxis: { title: { text: "Beans" }, range: [0.25 * truth, 1.75 * truth] },
      yaxis: { title: { text: "Crowd" }, range: [y.length + 0.6, 0.4], dtick: 1, showgrid: false },
    },
    summary: `Over ${count(measured.n_crowds)} crowds, the typical (root mean square) miss is ${whole(measured.guess_miss)} for one guess and ${whole(measured.average_miss)} for an average. An endless crowd would miss by ${whole(measured.floor)}.`,
    table: () => ({
      columns: ["Crowd", "Lowest guess", "Average", "Highest guess"],
      rows: guesses.map((crowd, at) =>
        [y[at], Math.min(...crowd), averages[at], Math.max(...crowd)].map(Math.round),
      ),
    }),
  };
}

const subscription = createSubscription(
  () => ask("crowd", {}, params),
  (reply) => chart.draw(() => describe(reply)),
  (error) => fill(problem, error && problemBox(error.message, { "Try again": subscription.retry })),
);
const controls = [
  control("shared", {
    label: "Shared error",
    minimum: 0,
    maximum: 1,
    help: "The share of a guess’s variance that its whole crowd has in common.",
  }),
  control("size", { label: "People", minimum: 1, maximum: 200, whole: true, scale: "log" }),
];
fill(root, h("div", { class: "grid" }, controls), problem, chart.element, createProgress());
subscription.refresh();
