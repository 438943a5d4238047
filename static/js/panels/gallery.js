// A small map per tree, a page at a time. The page is the one that holds the picked tree.
import { GALLERY_PAGE } from "../core/snapshots.js";
import {
  galleryCaption,
  treeName,
  treesAdd,
  shortVoteLabel,
  voteLabel,
  votePhrase,
} from "../core/wording.js";
import { axesOf, placeOf, shareOf } from "../maps/axes.js";
import { colorRange, paint, paintCurve, scaleOf } from "../maps/raster.js";
import { button, fill, h, setAttributes, setText, show, watcher } from "../ui/dom.js";
import { clamp, count, number, percent, signed } from "../ui/format.js";
import { createPager } from "../ui/table.js";
import { classGlyph, theme } from "../ui/theme.js";

/** @param {() => void} onPick */
function createTile(onPick) {
  const [canvas, name, spoken] = [h("canvas"), h("b"), h("span", { class: "unseen" })];
  const thumb = h("span", { class: "thumb", "aria-hidden": true }, canvas, name);
  const vote = h("span", { class: "vote", "aria-hidden": true });
  const element = button([thumb, vote, spoken], onPick, { class: "tile" });
  return { element, canvas, name, vote, spoken, changed: watcher() };
}

/** The figure that counts beside a tree's vote: its weight, or its share of the leaf. @param {Snapshot} snapshot @param {Prediction} verdict @param {number} at */
function leafFigure({ combine }, { leaf_counts: counts, votes, tree_weights: weights }, at) {
  if (weights) return `×${number(weights[at], 2)}`;
  if (!counts || combine !== "shares") return "";
  return percent(counts[at][votes[at]] / counts[at].reduce((sum, amount) => sum + amount));
}

/** @param {HTMLElement} root @param {Lab} lab @returns {Panel} */
export function mount(root, lab) {
  let first = 1;
  const tiles = Array.from({ length: GALLERY_PAGE }, (_, at) =>
    createTile(() => lab.set({ tree: first + at })),
  );
  const grid = h(
    "div",
    { class: "tiles" },
    tiles.map(({ element }) => element),
  );
  const pager = createPager("trees", GALLERY_PAGE, (start) => lab.set({ tree: start + 1 }));
  const caption = h("p", { class: "note" });
  const [mapsChanged, pointChanged] = [watcher(), watcher()];
  for (const tile of tiles) show(tile.element, false);
  pager.set(0, 0);
  fill(
    root,
    h("div", { class: "bar" }, h("h2", { class: "unseen" }, "The trees"), caption, pager.element),
    grid,
  );

  /** @param {Snapshot} snapshot @param {NonNullable<Snapshot["thumbnails"]>} thumbnails */
  function paintTiles(snapshot, thumbnails) {
    const scale = scaleOf(snapshot.dataset, thumbnails, treesAdd(snapshot), colorRange(snapshot));
    const isCurve = snapshot.y_feature === null && !thumbnails.winner;
    tiles.slice(0, thumbnails.count).forEach(({ canvas }, index) => {
      if (isCurve) paintCurve(canvas, thumbnails, scale, index);
      else paint(canvas, thumbnails, scale, { index });
    });
    grid.classList.toggle("curves", isCurve);
  }

  /** Every tile marks the query through the same two variables. @param {Snapshot} snapshot @param {PartOf<"thumbnails">} thumbnails */
  function markQuery(snapshot, thumbnails) {
    const axes = axesOf(snapshot.dataset, thumbnails);
    let isPlaced = true;
    [snapshot.x_feature, snapshot.y_feature].forEach((feature, at) => {
      const axis = feature !== null && axes[at];
      const place = axis ? placeOf(axis, lab.point[feature]) : null;
      const share = axis && place !== null ? clamp(shareOf(axis, place), 0, 1) : 0.5;
      if (axis && place === null) isPlaced = false;
      grid.style.setProperty(`--${"xy"[at]}`, `${100 * share}%`);
    });
    grid.classList.toggle("unplaced", !isPlaced);
  }

  return {
    needs: () => ["thumbnails", "verdict"],
    update(snapshot) {
      const { thumbnails, verdict, dataset } = snapshot;
      for (const part of root.children) show(part, snapshot.n_trees);
      if (!thumbnails || !verdict) return;
      first = thumbnails.first;
      if (mapsChanged(thumbnails, theme(), `${colorRange(snapshot)}`))
        paintTiles(snapshot, thumbnails);
      if (pointChanged(`${lab.point}`, thumbnails)) markQuery(snapshot, thumbnails);
      setText(caption, galleryCaption(snapshot));
      pager.set(first - 1, snapshot.n_trees);
      setAttributes(grid, {
        "data-size": [1, 3, 6, 10, Infinity].findIndex((most) => snapshot.n_trees <= most),
      });
      tiles.forEach((tile, place) => {
        const tree = first + place;
        const exists = place < thumbnails.count && tree <= snapshot.n_trees;
        show(tile.element, exists);
        if (!exists) return;
        setAttributes(tile.element, { "aria-pressed": tree === snapshot.picked });
        const vote = verdict.votes[tree - 1];
        const leaf = leafFigure(snapshot, verdict, tree - 1);
        const label = `${treeName(snapshot, tree)} ${votePhrase(snapshot, vote)}${leaf && `, ${verdict.tree_weights ? "weight" : "share"} ${leaf}`}`;
        if (!tile.changed(label, verdict.n_leaves[tree - 1], dataset)) return;
        const title = `${label}. Leaves in all: ${count(verdict.n_leaves[tree - 1])}`;
        const isClass = dataset.classes && !treesAdd(snapshot);
        setAttributes(tile.element, { title });
        setText(tile.spoken, label);
        setText(tile.name, String(tree));
        const scored =
          snapshot.trees_per_round > 1 && classGlyph((tree - 1) % snapshot.trees_per_round);
        fill(
          tile.vote,
          isClass ? classGlyph(vote) : scored,
          h(
            "span",
            { class: isClass && leaf && "class-name" },
            scored
              ? signed(vote, 2)
              : (snapshot.n_trees > 6 ? shortVoteLabel : voteLabel)(snapshot, vote),
          ),
          leaf && h("span", {}, leaf),
        );
      });
    },
  };
}
