// What each part of a snapshot depends on, so that a request asks only for those that changed.
import { only, withParams } from "./link.js";

export const GALLERY_PAGE = 18;

/**
 * The query that a link names.
 * @param {URLSearchParams} link
 * @param {Dataset} dataset
 * @returns {Value[]}
 */
export function pointOf(link, { features, defaults }) {
  const texts = link.getAll("point");
  if (texts.length !== features.length) return defaults.point;
  return texts.map((text, at) => {
    if (text === "") return null;
    return features[at].categories ? text : Number(text);
  });
}

/**
 * The page of thumbnails that holds the picked tree.
 * @param {URLSearchParams} link
 * @param {number} treeCount
 */
function galleryWindow(link, treeCount) {
  const picked = Math.min(Number(link.get("tree")) || 1, treeCount);
  return { first: picked - ((picked - 1) % GALLERY_PAGE), count: GALLERY_PAGE };
}

/**
 * A key per part, equal between two links just when the part is, and the thumbnails to ask for.
 * `snapshot` stands for the reply's own fields.
 * @param {URLSearchParams} link
 * @param {Setting[]} table
 * @param {Snapshot | null} snapshot
 */
export function describeParts(link, table, snapshot) {
  const keyOf = (/** @type {(setting: Setting) => boolean} */ keep) =>
    `${only(
      link,
      table.filter(keep).map(({ name }) => name),
    )}`;
  const growth = keyOf(({ name }) => name !== "n_trees");
  const asked = Number(link.get("n_trees")) * (snapshot?.trees_per_round ?? 1);
  // AdaBoost may stop short of the rounds asked for.
  const counted = !asked || snapshot?.settings.n_trees === Number(link.get("n_trees"));
  const gallery = galleryWindow(link, counted ? (snapshot?.n_trees ?? Infinity) : asked);
  const tree = Number(link.get("tree") ?? 1);
  // Past the last tree, the server picks the last, so the count matters after all.
  const picked = tree === 1 || tree <= asked ? tree : `${tree}/${asked}`;
  const point = `${only(link, ["point"])}`;
  const axes = `${only(link, ["x_feature", "y_feature"])}`;
  const onAxes = [snapshot?.x_feature, snapshot?.y_feature];
  const held = snapshot
    ? pointOf(link, snapshot.dataset).filter((_, at) => !onAxes.includes(at))
    : [];
  const slice = `${axes} ${withParams({ held })}`;
  const map = `${growth} ${asked} ${slice}`;
  /** @type {Record<Part | "snapshot", string>} */
  const keys = {
    snapshot: `${growth} ${link.get("n_trees")} ${point} ${axes} ${picked}`,
    dataset: keyOf(({ group }) => group === "data"),
    map,
    disagreement: map,
    tree_map: `${growth} ${picked} ${slice}`,
    thumbnails: `${growth} ${slice} ${gallery.first} ${Math.min(asked, gallery.first + gallery.count)}`,
    verdict: `${growth} ${asked} ${point}`,
    tree: `${growth} ${picked}`,
    path: `${growth} ${picked} ${point}`,
  };
  return { keys, gallery, growth };
}
