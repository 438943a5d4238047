// What the model says at the query, and a tally of its trees.
import {
  NO_ROWS,
  classOrder,
  isSingleTree,
  modelName,
  predictionSentence,
  targetLabel,
  treesAdd,
} from "../core/wording.js";
import { colorRange, sizedContext } from "../maps/raster.js";
import { fill, h, setText, watcher } from "../ui/dom.js";
import { count, percent, valueText } from "../ui/format.js";
import { classColor, classGlyph, signedColor, theme, valueColor } from "../ui/theme.js";

const TALLY = { width: 1000, height: 48 };
const MOST_CLASSES = 4;

/** A cell per tree, in as many rows as keep them near square. @param {number} trees */
function tallyGrid(trees) {
  const rows = Math.max(1, Math.round(Math.sqrt(trees / 40)));
  return { rows, columns: Math.ceil(trees / rows) };
}

/** @param {HTMLCanvasElement} canvas @param {Snapshot} snapshot @param {number[]} votes */
function paintTally(canvas, snapshot, votes) {
  const { rows, columns } = tallyGrid(votes.length);
  const [width, height] = [TALLY.width / columns, TALLY.height / rows];
  const gap = Math.min(6, width / 5, height / 5);
  const reach = Math.max(...votes.map(Math.abs));
  const range = colorRange(snapshot) ?? snapshot.dataset.target_range;
  const context = sizedContext(canvas, TALLY.width, TALLY.height);
  /** @param {number} vote */
  function colorOf(vote) {
    if (treesAdd(snapshot))
      return signedColor(Math.sign(vote) * (Math.abs(vote) + reach / 5), reach);
    return range ? valueColor(vote, range) : classColor(vote);
  }
  // Filling a colour at a time is several times quicker than a tree at a time.
  for (const [vote, trees] of Map.groupBy(votes.keys(), (at) => votes[at])) {
    context.fillStyle = colorOf(vote);
    for (const at of trees)
      context.fillRect(
        Math.floor(at / rows) * width,
        (at % rows) * height,
        width - gap,
        height - gap,
      );
  }
  if (votes.length < 2) return;
  const at = snapshot.picked - 1;
  context.fillStyle = theme().ink;
  const [left, bottom] = [Math.floor(at / rows) * width, ((at % rows) + 1) * height - gap];
  context.fillRect(left, bottom - height / 3, width - gap, height / 3);
}

/** A few classes keep their own order; of many, the leaders come first. @param {Snapshot} snapshot @param {Prediction} verdict */
function classShares(
  { dataset, combine, capabilities },
  { vote_counts: counts, vote_fractions: fractions },
) {
  if (!fractions || isSingleTree({ capabilities })) return null;
  const all = classOrder(dataset);
  if (all.length > MOST_CLASSES) all.sort((one, other) => fractions[other] - fractions[one]);
  const rest = all.length > MOST_CLASSES ? all.splice(MOST_CLASSES - 1) : [];
  /** @param {Child} glyph @param {string | undefined} label @param {number[]} classes */
  function entry(glyph, label, classes) {
    const total = (/** @type {number[]} */ amounts) =>
      classes.reduce((sum, at) => sum + amounts[at], 0);
    const share = percent(total(fractions ?? []));
    const figure = combine === "vote" && counts ? `${count(total(counts))} (${share})` : share;
    return h("span", {}, glyph, h("span", {}, label), h("b", {}, figure));
  }
  return [
    all.map((at) => entry(classGlyph(at), dataset.classes?.[at], [at])),
    rest.length > 0 && entry(null, `${rest.length} others`, rest),
  ];
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  const where = h("h2", { class: "eyebrow" }, "At the query");
  const [decision, sentence] = [h("p", { class: "decision" }), h("p", { class: "sentence" })];
  const shares = h("div", { class: "legend shares" });
  const spoken = h("p", { class: "unseen", "aria-live": "polite" });
  const tally = h("canvas", {
    class: "tally",
    title: "One cell a tree. The picked one is underlined. Click to pick another.",
    "aria-hidden": true,
    onclick: pick,
  });
  const changed = watcher();
  let timer = 0;
  fill(root, where, h("div", { class: "answer" }, decision, sentence), tally, shares, spoken);

  /** @param {MouseEvent} event */
  function pick({ offsetX, offsetY }) {
    const trees = lab.snapshot?.n_trees ?? 1;
    const { rows, columns } = tallyGrid(trees);
    const column = Math.floor((offsetX / tally.clientWidth) * columns);
    lab.set({
      tree: Math.min(trees, column * rows + Math.floor((offsetY / tally.clientHeight) * rows) + 1),
    });
  }

  return {
    needs: () => ["verdict"],
    update(snapshot) {
      const { verdict, dataset, point } = snapshot;
      if (!changed(verdict, snapshot.picked, theme(), `${colorRange(snapshot)}`)) return;
      if (!verdict) {
        for (const part of [decision, shares]) fill(part);
        setText(where, "At the query");
        setText(sentence, NO_ROWS);
        return paintTally(tally, snapshot, []);
      }
      const label = targetLabel(snapshot, verdict.prediction);
      const values = point.map(valueText).join(", ");
      const place =
        [`${dataset.features[0].name} = ${values}`, `(${values})`][point.length - 1] ?? "the query";
      const why = predictionSentence(snapshot, verdict);
      setText(
        where,
        `At ${place}, the ${modelName(snapshot)} ${dataset.classes ? "decides" : `predicts ${dataset.target} =`}`,
      );
      fill(decision, dataset.classes && classGlyph(verdict.prediction), label);
      setText(sentence, why);
      fill(shares, classShares(snapshot, verdict));
      paintTally(tally, snapshot, verdict.votes);
      // Spoken once a drag rests, rather than at every step of it.
      clearTimeout(timer);
      timer = setTimeout(() => setText(spoken, `${label}. ${why}`), 400);
    },
  };
}
