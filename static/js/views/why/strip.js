// Every tree in a line, in the colour of what it says. Those behind the picked thing light up.
import { treeName, treesAdd, votePhrase } from "../../core/wording.js";
import { h, setAttributes, setText, watcher } from "../../ui/dom.js";
import { clamp, count, plural, signed } from "../../ui/format.js";
import { classColor, theme } from "../../ui/theme.js";
import { targetColor } from "./marks.js";

/** `amounts` has a signed number for each tree, 0 where it has no part. @typedef {{amounts: number[], caption: string}} Light */

/** The canvas is stretched to its box, so only the proportions of these matter. */
const [WIDTH, HEIGHT, TILE, GAP] = [2400, 120, 26, 5];

/** @param {Snapshot} snapshot @param {number} vote */
const voteColor = (snapshot, vote) =>
  treesAdd(snapshot) ? classColor(Number(vote > 0)) : targetColor(snapshot.dataset, vote);

/** @param {Lab} lab */
export function createStrip(lab) {
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT, role: "img" });
  const caption = h("figcaption", { class: "note" });
  const changed = watcher();
  /** @type {number[]} */
  let amounts = [];
  let summary = "";

  /** @param {Snapshot} snapshot @param {Light | null} light */
  function draw(snapshot, light) {
    const votes = snapshot.verdict?.votes;
    const context = canvas.getContext("2d");
    if (!votes || !context || !changed(votes, light, theme())) return;
    const fits = light?.amounts.length === votes.length;
    amounts = fits ? light.amounts : [];
    const up = amounts.reduce((most, amount) => Math.max(most, amount), 0);
    const down = amounts.reduce((most, amount) => Math.max(most, -amount), 0);
    const scale = (HEIGHT - TILE - 2 * GAP) / (up + down || 1);
    const top = up + down ? up * scale + GAP : HEIGHT - TILE - GAP;
    const step = WIDTH / votes.length;
    context.clearRect(0, 0, WIDTH, HEIGHT);
    votes.forEach((vote, at) => {
      const [amount, left] = [amounts[at] ?? 0, at * step];
      context.globalAlpha = amount || !fits ? 1 : 0.22;
      context.fillStyle = voteColor(snapshot, vote);
      context.fillRect(left, top, 0.8 * step, TILE);
      context.fillStyle = theme().ink;
      const foot = amount > 0 ? top - GAP : top + TILE + GAP;
      context.fillRect(left + 0.25 * step, foot, 0.3 * step, -amount * scale);
    });
    const lit = `${count(amounts.filter(Boolean).length)} of ${plural(votes.length, "tree")} lit`;
    summary = fits ? `${lit}. ${light.caption}` : "The trees, each in the colour of what it says.";
    setText(caption, summary);
    setAttributes(canvas, { "aria-label": summary, style: `max-width:${3 * votes.length}rem` });
  }

  /** @param {MouseEvent} event */
  function treeAt({ offsetX }) {
    const last = lab.snapshot?.n_trees ?? 1;
    return clamp(Math.ceil((offsetX / canvas.clientWidth) * last), 1, last);
  }
  const canOpen = lab.options.views?.includes("tree") ?? true;
  setAttributes(canvas, {
    class: canOpen && "opens",
    onclick: (/** @type {MouseEvent} */ event) =>
      canOpen && lab.set({ view: "tree", tree: treeAt(event) }),
    onpointerleave: () => setText(caption, summary),
    onpointermove(/** @type {PointerEvent} */ event) {
      const [{ snapshot }, tree] = [lab, treeAt(event)];
      if (!snapshot?.verdict) return;
      const says = votePhrase(snapshot, snapshot.verdict.votes[tree - 1]);
      const bar = amounts[tree - 1] ? ` Its bar is ${signed(amounts[tree - 1], 3)}.` : "";
      setText(caption, `${treeName(snapshot, tree)} ${says}.${bar}`);
    },
  });

  return { element: h("figure", { class: "why-strip" }, canvas, caption), draw };
}
