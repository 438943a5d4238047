// Every tree of the forest, and its vote falling onto a pile.
import { classOrder, targetLabel } from "../../core/wording.js";
import { svg } from "../../ui/dom.js";
import { count, plural } from "../../ui/format.js";
import { classShape, tint } from "../../ui/theme.js";
import { voteColors } from "../tree/colors.js";
import { fitText } from "../tree/measure.js";
import { packTokens } from "./branches.js";

/** @typedef {import("../tree/distribution.js").Box} Box */

const MOST_CLASSES = 6;
const N_BINS = 15;
const FOOT = 38;

/** Which pile each vote falls on, and what is written under the piles. @param {Snapshot} snapshot @param {Prediction} verdict @param {Box} box */
function sortVotes(snapshot, { votes, prediction }, { x, y, width, height }) {
  const floor = y + height - FOOT;
  /** @param {number} across @param {number} line @param {string} text @param {Record<string, any>} [more] */
  const label = (across, line, text, more) =>
    svg("text", { x: x + across * width, y: floor + 16 * line, ...more }, text);
  if (!snapshot.dataset.classes) {
    const [low, high] = [Math.min(...votes), Math.max(...votes)];
    const binOf = (/** @type {number} */ vote) =>
      (N_BINS - 1) * (high > low ? (vote - low) / (high - low) : 0.5);
    const mean = (binOf(prediction) + 0.5) / N_BINS;
    const labels = [
      high > low &&
        [low, high].map((end, at) =>
          label(at, 1, targetLabel(snapshot, end), {
            class: "remark",
            "text-anchor": at ? "end" : "start",
          }),
        ),
      svg("path", { d: `M${x + mean * width} ${floor}l5 14h-10z`, class: "result" }),
      label(
        Math.min(0.85, Math.max(0.15, mean)),
        2,
        `Average ${targetLabel(snapshot, prediction)}`,
        { class: "name result" },
      ),
    ];
    return { nPiles: N_BINS, piles: votes.map((vote) => Math.round(binOf(vote))), labels };
  }
  const tally = (/** @type {number} */ at) => votes.filter((vote) => vote === at).length;
  const order = classOrder(snapshot.dataset);
  const leaders = order.toSorted(
    (one, other) =>
      Number(other === prediction) - Number(one === prediction) || tally(other) - tally(one),
  );
  const named = order.filter(
    (at) => leaders.indexOf(at) < MOST_CLASSES - Number(order.length > MOST_CLASSES),
  );
  const names = [
    ...named.map((at) => targetLabel(snapshot, at)),
    ...(named.length < order.length ? ["Others"] : []),
  ];
  const piles = votes.map((vote) => (named.includes(vote) ? named.indexOf(vote) : named.length));
  const labels = names.map((name, at) => {
    const [across, hasWon] = [(at + 0.5) / names.length, named[at] === prediction];
    const amount = plural(piles.filter((pile) => pile === at).length, "vote");
    return [
      label(across, 1, fitText(name, 12, width / names.length - 6), { class: "name" }),
      label(across, 2, hasWon ? `★ ${amount}` : amount, {
        class: hasWon ? "name result" : "remark result",
      }),
    ];
  });
  return { nPiles: names.length, piles, labels };
}

/** @param {Snapshot} snapshot @param {Prediction} verdict @param {Box} box */
export function drawTally(snapshot, verdict, box) {
  const [{ votes }, colorOf] = [verdict, voteColors(snapshot)];
  const { nPiles, piles, labels } = sortVotes(snapshot, verdict, box);
  const floor = box.y + box.height - FOOT;
  // A tree is half as tall again as it is wide.
  const grove = packTokens(votes.length, box.width, (0.36 * (box.height - FOOT)) / 1.5);
  const treeSize = Math.min(
    grove.size * 2,
    box.width / Math.ceil(votes.length / grove.rows),
    (0.24 * (box.height - FOOT)) / grove.rows,
  );
  const across = Math.ceil(votes.length / grove.rows);
  const heights = Array(nPiles).fill(0);
  const turns = piles.map((pile) => heights[pile]++);
  const [pileWidth, tallest] = [box.width / nPiles, Math.max(...heights)];
  const pile = packTokens(
    tallest,
    pileWidth * (nPiles > MOST_CLASSES ? 1 : 0.6),
    0.5 * (box.height - FOOT),
  );
  const wide = Math.ceil(tallest / Math.floor((0.5 * (box.height - FOOT)) / pile.size + 1e-6));

  const pairs = votes.map((vote, at) => {
    const x = box.x + box.width / 2 + ((at % across) + 0.5 - across / 2) * treeSize;
    const y = box.y + 22 + (Math.floor(at / across) * 1.5 + 0.5) * treeSize;
    const toX =
      box.x +
      (piles[at] + 0.5) * pileWidth +
      ((turns[at] % wide) + 0.5 - Math.min(wide, heights[piles[at]]) / 2) * pile.size;
    const toY = floor - 2 - (Math.floor(turns[at] / wide) + 0.5) * pile.size;
    const [d, fill] = [classShape(snapshot.dataset.classes ? vote : 0), colorOf(vote)];
    const picked = at + 1 === snapshot.picked ? " picked" : "";
    const tree = svg(
      "g",
      { class: `sapling${picked}`, transform: `translate(${x} ${y}) scale(${treeSize / 16})` },
      svg("circle", { r: 6.6, fill: tint(fill, 0.4) }),
      svg("path", { d: "M0 13V-2M0 5l-3.2-4M0 3l3-3.5" }),
    );
    const style = `--from:${x - toX}px ${y - toY}px;--share:${at / votes.length}`;
    const shape = svg("path", {
      d,
      fill,
      transform: `translate(${toX} ${toY}) scale(${pile.size / 13})`,
    });
    return [tree, svg("g", { class: `falling${picked}`, style }, shape)];
  });
  const title = `The forest’s ${plural(votes.length, "tree")}. Tree ${count(snapshot.picked)} is outlined.`;
  return [
    svg("text", { x: box.x + box.width / 2, y: box.y + 11, class: "remark" }, title),
    pairs.map(([tree]) => tree),
    svg("path", { d: `M${box.x} ${floor}h${box.width}`, class: "floor" }),
    pairs.map(([, vote]) => vote),
    labels,
  ];
}
