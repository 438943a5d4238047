// Requests that are typed by their route, so that a wrong parameter or reply field fails `tsc`.
import { request } from "./api.js";
import { withParams } from "./link.js";

/**
 * A GET request, not yet sent.
 * @template {Route} R
 * @param {R} route such as "trees/{tree}"
 * @param {RouteParams<R>} [values] for the route's braces and its query
 * @param {URLSearchParams} [base] further parameters
 * @returns {Wanted<Reply<R>>}
 */
export function ask(route, values, base) {
  const query = /** @type {Params} */ ({ ...values });
  const path = route.replace(/\{(\w+)\}/g, (_, name) => {
    const value = query[name];
    delete query[name];
    return encodeURIComponent(String(value));
  });
  return { path, params: withParams(query, base) };
}

/**
 * @template T
 * @param {Wanted<T>} wanted
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export const send = ({ path, params }, signal) => request(path, params, { signal });
