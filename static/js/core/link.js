// The link is the page's whole state: reading it, changing it and keeping it in the history.

export const PAGE_PARAMS = [
  "point",
  "x_feature",
  "y_feature",
  "tree",
  "node",
  "row",
  "view",
  "map",
  "disagree",
  "theme",
];
const OF_DATASET = ["point", "x_feature", "y_feature", "tree", "node", "row", "disagree"];
const OF_COLUMNS = ["point", "x_feature", "y_feature", "max_features"];

/**
 * A copy of `base` with `changes` made.
 * @param {Params} changes
 * @param {URLSearchParams} [base]
 */
export function withParams(changes, base) {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    if (Array.isArray(value)) {
      params.delete(name);
      for (const item of value) params.append(name, String(item ?? ""));
    } else if (value == null) params.delete(name);
    else params.set(name, String(value));
  }
  return params;
}

/**
 * Only `names`, in that order, so that equal requests have equal URLs.
 * @param {URLSearchParams} link
 * @param {string[]} names
 */
export const only = (link, names) =>
  withParams(Object.fromEntries(names.map((name) => [name, link.getAll(name)])));

/**
 * Make `changes`, and drop whatever they leave without meaning.
 * @param {URLSearchParams} link
 * @param {Params} changes
 * @param {Setting[]} table
 * @param {string[]} viewParams
 * @param {string[]} [locked] of these, the model's settings outlast a change of dataset
 */
export function follow(link, changes, table, viewParams, locked = []) {
  const next = withParams(changes, link);
  const moved = (/** @type {string} */ name) => `${only(link, [name])}` !== `${only(next, [name])}`;
  const names = table.map(({ name }) => name);
  const dropped = [];
  if (moved("dataset") || moved("model")) {
    const loose = table.filter(({ name, group }) => group === "data" || !locked.includes(name));
    dropped.push(...loose.map(({ name }) => name), ...OF_DATASET, ...viewParams);
  }
  if (moved("method")) {
    const method = next.get("method") ?? "forest";
    const foreign = table.filter(({ methods }) => !methods.includes(method));
    dropped.push("tree", "disagree", ...foreign.map(({ name }) => name));
  }
  if (moved("add_column")) dropped.push(...OF_COLUMNS);
  if (["n_rows", "data_seed", "edits"].some(moved)) dropped.push("row");
  if (["tree", ...names].some((name) => name !== "n_trees" && moved(name))) dropped.push("node");
  for (const name of dropped) if (!(name in changes)) next.delete(name);
  return next;
}

/** Writes links to the address bar. A whole drag makes one step of Back. */
export function createHistory() {
  let inGesture = false;
  let timer = 0;
  /** @type {URLSearchParams | null} */
  let waiting = null;

  /** @param {"pushState" | "replaceState"} how @param {URLSearchParams} link */
  function write(how, link) {
    try {
      history[how](null, "", link.size ? `?${link}` : location.pathname);
    } catch {
      // A sandboxed frame has no address to keep.
    }
  }
  function flush() {
    if (waiting) write("replaceState", waiting);
    forget();
  }
  function forget() {
    clearTimeout(timer);
    timer = 0;
    waiting = null;
  }
  addEventListener("popstate", () => {
    forget();
    inGesture = false;
  });

  return (/** @type {URLSearchParams} */ link, /** @type {boolean} */ live) => {
    if (inGesture) {
      waiting = link;
      // Browsers ration history calls.
      if (live) timer ||= setTimeout(flush, 350);
      else flush();
    } else if (`${link}` !== `${new URLSearchParams(location.search)}`) write("pushState", link);
    else return;
    inGesture = live;
  };
}
