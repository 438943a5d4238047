// The link is the page's whole state. These read and copy links.

/** What mail programs and social sites add to the links that they pass on. */
const TRACKING = /^(utm_|mc_|_hs|pk_|mtm_)|clid$|^(gbraid|wbraid|igshid|igsh|mkt_tok|_ga|_gl)$/i;

/** How a link spells a setting that has no limit. */
export const NO_LIMIT = "none";

/** The parameters that say how the map is laid out. */
export const AXIS_PARAMS = ["x_feature", "y_feature", "spread"];

/** The address bar's link, without tracking parameters. */
export const readLink = () =>
  new URLSearchParams(
    [...new URLSearchParams(location.search)].filter(([name]) => !TRACKING.test(name)),
  );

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

/** Whether two links agree on `names`. @param {URLSearchParams} one @param {URLSearchParams} other @param {string[]} names */
export const agree = (one, other, names) => `${only(one, names)}` === `${only(other, names)}`;
