// Two measures of what the model leans on, and columns that show how each can mislead.
import { createChart, escapeLabel } from "../../ui/chart.js";
import { button, fill, h, setAttributes, setText, show, watcher } from "../../ui/dom.js";
import { segmentedField, sliderField } from "../../ui/fields.js";
import { clip, plural } from "../../ui/format.js";
import { createPager } from "../../ui/table.js";
import { classColor, theme, tint } from "../../ui/theme.js";

/** @typedef {Reply<"importance">} Importance */

const PAGE = 12;
const MOST_ADDED = 9;
const ROWS = { test: "Test", oob: "Out-of-bag", train: "Training" };

/** Positions, from the largest value down. @param {number[]} values */
const ranked = (values) => [...values.keys()].sort((one, other) => values[other] - values[one]);

/**
 * An upright axis with a row for each chosen feature, and the height that it needs.
 * @param {ReturnType<typeof createChart>} chart @param {string[]} names @param {number[]} chosen
 */
function featureRows(chart, names, chosen) {
  chart.area.style.height = `${Math.max(170, 56 + 26 * chosen.length) / 16}rem`;
  const ticktext = chosen.map((at) => `${escapeLabel(clip(names[at], 24))} `);
  return {
    tickvals: [...chosen.keys()],
    ticktext,
    range: [chosen.length - 0.5, -0.5],
    showgrid: false,
  };
}

function createBars() {
  const charts = [
    createChart("Impurity importance", 170),
    createChart("Permutation importance", 170),
  ];
  const pager = createPager("features", PAGE, (first) => draw(latest, first));
  pager.set(0, 0);
  charts[0].area.after(pager.element);
  /** @type {Importance} */
  let latest;

  /** @param {Importance} reply */
  function draw(reply, first = 0) {
    latest = reply;
    const { features, impurity, permutation, permutation_spread: spread, captions } = reply;
    const order = ranked(impurity);
    const nOwn = features.length - (reply.settings.add_column?.length ?? 0);
    // Added columns are on every page, so that they are never lost among hundreds.
    const page = order.filter((at) => at < nOwn).slice(first, first + PAGE);
    const chosen = order.filter((at) => at >= nOwn || page.includes(at));
    pager.set(first, nOwn);

    /** @param {number} which @param {number[] | null} values @param {string} text @param {string} summary */
    function drawBars(which, values, text, summary) {
      const errors = which && spread;
      const reach =
        values?.flatMap((value, at) =>
          errors ? [value - errors[at], value + errors[at]] : value,
        ) ?? [];
      const [low, high] = [Math.min(0, ...reach), Math.max(0.01, ...reach)];
      const format = which && reply.metric === "r2" ? ".3~f" : ".1~%";
      charts[which].draw(() => ({
        traces: [
          {
            type: "bar",
            orientation: "h",
            width: Math.min(0.66, 0.2 * chosen.length),
            x: chosen.map((at) => values?.[at]),
            y: [...chosen.keys()],
            hovertemplate: `%{x:${format}}<extra></extra>`,
            marker: {
              color: chosen.map((at) => tint(at < nOwn ? theme().accent : classColor(1), 0.6)),
            },
            error_x: errors
              ? {
                  array: chosen.map((at) => errors[at]),
                  color: theme().ink,
                  thickness: 1.2,
                  width: 3,
                }
              : {},
          },
        ],
        layout: {
          xaxis: {
            title: { text },
            tickformat: format,
            range: [1.05 * low, 1.05 * high],
            nticks: 6,
            zeroline: true,
            zerolinecolor: theme().muted,
          },
          yaxis: featureRows(charts[which], features, chosen),
        },
        summary,
        table: () => ({
          columns: ["Feature", text, which ? "Standard deviation" : "Splits"],
          rows: (values ? ranked(values) : []).map((at) => [
            features[at],
            values?.[at],
            (errors || reply.n_splits)[at],
          ]),
        }),
      }));
    }
    drawBars(0, impurity, "Share of the fall in impurity", captions.impurity);
    drawBars(
      1,
      permutation,
      `Fall in ${reply.metric === "r2" ? "R²" : "accuracy"} when shuffled`,
      captions.permutation,
    );
  }
  return { elements: charts.map(({ element }) => element), draw };
}

/** @param {Lab} lab */
function createRoots(lab) {
  const chart = createChart("Who takes the root, in % of trees", 170);

  /** @param {Reply<"importance/roots">} reply */
  function draw({ settings, features, max_features: counts, shares, caption }) {
    const order = ranked(features.map((_, at) => shares.reduce((sum, row) => sum + row[at], 0)));
    const chosen = order.slice(0, PAGE);
    chart.element.style.maxWidth = `${Math.max(440, 180 + 80 * counts.length)}px`;
    const own = Math.max(0, counts.indexOf(Number(settings.max_features)));
    chart.draw(() => ({
      traces: [
        {
          type: "heatmap",
          z: chosen.map((at) => shares.map((row) => row[at])),
          zmin: 0,
          zmax: 1,
          xgap: 2,
          ygap: 2,
          text: chosen.map((at) =>
            shares.map((row) => (row[at] ? Math.round(100 * row[at]) || "&lt;1" : "")),
          ),
          texttemplate: "%{text}",
          textfont: { size: 11, color: theme().ink },
          hoverinfo: "skip",
          showscale: false,
          colorscale: [
            [0, tint(theme().accent, 0.04)],
            [1, tint(theme().accent, 0.45)],
          ],
        },
      ],
      layout: {
        xaxis: {
          title: { text: "Candidate features" },
          tickvals: [...counts.keys()],
          ticktext: counts,
          tickangle: 0,
          showgrid: false,
        },
        yaxis: featureRows(chart, features, chosen),
        shapes: [
          {
            x0: own - 0.5,
            x1: own + 0.5,
            yref: "paper",
            y0: 0,
            y1: 1,
            line: { color: theme().accent, width: 1.5 },
          },
        ],
      },
      summary: features.length > PAGE ? `${caption} The top ${PAGE} features are drawn.` : caption,
      table: () => ({
        columns: ["Feature", ...counts.map((amount) => plural(amount, "candidate"))],
        rows: order.map((at) => [features[at], ...shares.map((row) => row[at])]),
      }),
    }));
  }
  lab.subscribe(chart.element, () => lab.ask("importance/roots"), draw);
  return chart.element;
}

export const intro = () =>
  "Both measures describe this fitted model, not causes: add a column that says nothing new, and see which one is misled.";

/** @param {Lab} lab */
function createAdder(lab) {
  const added = () => lab.link.getAll("add_column");
  const kinds = lab.table.find(({ name }) => name === "add_column")?.choices ?? [];
  const add = (/** @type {string} */ kind) =>
    added().length < MOST_ADDED && lab.set({ add_column: [...added(), kind] });
  const buttons = kinds.map(({ value, label }) => button(`+ ${label}`, () => add(value)));
  const removers = h("div", { class: "chips" });
  const changed = watcher();
  /** @param {string} kind @param {number} at */
  function remover(kind, at) {
    const label = kinds.find(({ value }) => value === kind)?.label;
    function remove() {
      buttons[0].focus();
      lab.set({ add_column: added().toSpliced(at, 1) });
    }
    return button(`× ${label}`, remove, { class: "quiet", "aria-label": `Remove ${label}` });
  }
  const element = h(
    "div",
    { class: "chips column-adder", role: "group", "aria-label": "Add a column" },
    buttons,
    removers,
  );
  return {
    element,
    update(/** @type {Snapshot} */ snapshot) {
      show(element, snapshot.capabilities.can_retrain && lab.isFree("add_column"));
      for (const one of buttons)
        setAttributes(one, { "aria-disabled": added().length >= MOST_ADDED });
      if (changed(`${added()}`)) fill(removers, added().map(remover));
    },
  };
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const [adder, bars, roots] = [createAdder(lab), createBars(), createRoots(lab)];
  const [rows, conclusion] = [
    h("div", { class: "note" }),
    h("p", { role: "status", class: "story" }),
  ];
  const repeats = sliderField({
    label: "Shuffles",
    help: "How often each column is shuffled.",
    minimum: 1,
    maximum: 100,
    whole: true,
    boxOnly: true,
    onChange: (value) => lab.set({ repeats: value }),
  });
  /** @type {ReturnType<typeof segmentedField>} */
  let choice;
  const scoring = h("div", { class: "pickers-row" }, rows, repeats.element);
  fill(
    root,
    h("div", { class: "bar" }, adder.element, scoring),
    conclusion,
    h("div", { class: "grid" }, bars.elements),
    roots,
  );

  /** A choice in the link can outlive the setting that made it possible. @param {Snapshot} snapshot */
  function want({ capabilities }) {
    const asked = /** @type {Importance["scored_on"] | null} */ (lab.link.get("scored_on"));
    const scoredOn = asked === "oob" && !capabilities.has_out_of_bag ? null : asked;
    return lab.ask("importance", { scored_on: scoredOn, repeats: lab.integer("repeats") });
  }

  lab.subscribe(root, want, (reply) => {
    if (rows.dataset.choices !== `${reply.can_score_on}`) {
      rows.dataset.choices = `${reply.can_score_on}`;
      choice = segmentedField({
        label: "Rows to score on",
        choices: reply.can_score_on.map((value) => ({ value, label: ROWS[value] })),
        onChange: (value) => lab.set({ scored_on: value }),
      });
      fill(rows, "Score on ", choice.element);
    }
    choice.set(reply.scored_on);
    repeats.set(reply.repeats);
    setText(conclusion, reply.captions.added);
    bars.draw(reply);
  });
  return adder;
}
