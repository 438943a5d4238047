// The lab: a link, the snapshot that answers it, and the panels that show them.
import { h, pageData } from "../ui/dom.js";
import { problemBox } from "../ui/problem.js";
import { onThemeChange, setTheme } from "../ui/theme.js";
import { VIEWS } from "../views/index.js";
import { ApiError, createFeed } from "./api.js";
import { PAGE_PARAMS, createHistory, follow, only, withParams } from "./link.js";
import { describeParts, pointOf } from "./parts.js";
import { className } from "./wording.js";

const VIEW_PARAMS = VIEWS.flatMap(({ params }) => params ?? []);
/** Link parameters that belong to a control of another name. @type {Record<string, string>} */
const CONTROL_OF = { x_feature: "axes", y_feature: "axes", model: "dataset" };

/**
 * @typedef {object} LabOptions
 * @property {string[]} [hidden] controls to leave out: settings, point, axes, map, play, reset
 * @property {string[]} [locked] controls to show disabled
 * @property {string[]} [views] the tabs to offer; all by default
 * @property {string[]} [params] further link parameters that the page owns
 * @property {boolean} [history] false leaves the address bar and Back alone
 */

export class Lab {
  /** @type {Setting[]} */
  table = pageData("settings");
  settingNames = this.table.map(({ name }) => name);
  link = new URLSearchParams(location.search);
  /** @type {Snapshot | null} */
  snapshot = null;
  /** The link that `snapshot` answers. It trails `link` while a request is out. */
  snapshotLink = new URLSearchParams();
  /** @type {ApiError | null} */
  problem = null;
  /** The node under the pointer, of the picked tree. @type {number | null} */
  hoveredNode = null;
  /** @type {MapTool | null} */
  tool = null;
  /** What each view asks for now; null while it is hidden. @type {(() => Wanted | null)[]} */
  wants = [];

  /** @type {Panel[]} */
  #panels = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {Record<string, string>} */
  #keys = {};
  #queued = false;
  #record;
  #subscription = createFeed(
    () => this.#want(),
    (reply, wanted) => this.#receive(reply, wanted),
    (error) => {
      this.problem = error;
      this.refresh();
    },
  );

  /** @param {LabOptions} [options] */
  constructor(options = {}) {
    this.options = options;
    this.#record = options.history === false ? null : createHistory();
    addEventListener("popstate", () => this.#adopt(new URLSearchParams(location.search)));
    onThemeChange(() => this.refresh());
    this.#adopt(this.link);
  }

  /** @param {Panel} panel */
  add(panel) {
    this.#panels.push(panel);
    this.refresh();
  }

  /** Hear of every change, also before the first snapshot. @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Change the link, but for what is locked. Steps of a drag are `live`, and a last call without it ends the drag.
   * @param {Params} changes
   */
  set(changes, live = false) {
    const allowed = Object.entries(changes).filter(
      ([name]) => !this.isLocked(CONTROL_OF[name] ?? name),
    );
    this.impose(Object.fromEntries(allowed), live);
  }

  /** As `set`, locked or not: for the page that holds a widget. @param {Params} changes */
  impose(changes, live = false) {
    this.go(follow(this.link, changes, this.table, VIEW_PARAMS, this.options.locked), live);
  }

  isHidden = (/** @type {string} */ control) => Boolean(this.options.hidden?.includes(control));
  isLocked = (/** @type {string} */ control) => Boolean(this.options.locked?.includes(control));
  /** Whether a view may offer a button that changes it. */
  isFree = (/** @type {string} */ control) => !this.isHidden(control) && !this.isLocked(control);

  /** Replace the whole link. @param {URLSearchParams} link */
  go(link, live = false) {
    this.#record?.(link, live);
    this.#adopt(link);
  }

  /** Back to the defaults of this dataset and method. */
  reset() {
    const { hidden = [], locked = [], params = [] } = this.options;
    const kept = ["dataset", "model", "method", "view", "theme", ...hidden, ...locked, ...params];
    this.go(only(this.link, kept));
  }

  /** A whole number from the link, such as `node` or `row`. @param {string} name */
  integer(name) {
    const text = this.link.get(name) ?? "";
    return /^\d+$/.test(text) ? Number(text) : null;
  }

  /** The query as the user has it now, which may be ahead of the snapshot's. */
  get point() {
    if (!this.snapshot) return [];
    const source = (/** @type {URLSearchParams} */ link) => `${only(link, ["dataset", "model"])}`;
    const sameSource = source(this.link) === source(this.snapshotLink);
    return sameSource ? pointOf(this.link, this.snapshot.dataset) : this.snapshot.point;
  }

  /** The settings of the model on show, for another route. @param {Params} [more] */
  modelParams(more = {}) {
    return withParams(more, only(this.snapshotLink, this.settingNames));
  }

  /**
   * Keep a view supplied from its own route. Nothing is fetched while `root` is hidden.
   * @param {HTMLElement} root errors are shown at its top
   * @param {(snapshot: Snapshot) => Wanted | null} want
   * @param {(reply: any, snapshot: Snapshot) => void} onReply gets the snapshot that it was asked for
   */
  subscribe(root, want, onReply) {
    const notice = h("div");
    let awake = false;
    const wantNow = () => {
      const { snapshot } = this;
      // A view that has just appeared does not ask about a model that is on its way out.
      const isCurrent = () => `${this.modelParams()}` === `${only(this.link, this.settingNames)}`;
      awake = !root.closest("[hidden]") && (awake || isCurrent());
      const wanted = snapshot?.n_trees && awake && want(snapshot);
      return wanted ? { ...wanted, snapshot } : null;
    };
    this.wants.push(wantNow);
    const subscription = createFeed(
      wantNow,
      (reply, { snapshot }) => onReply(reply, snapshot),
      (error) => {
        notice.remove();
        if (!error) return;
        notice.replaceChildren(problemBox(error.message, { "Try again": subscription.retry }));
        root.prepend(notice);
      },
    );
    this.listen(subscription.refresh);
    this.refresh();
    return subscription;
  }

  /** @param {number | null} node */
  hover(node) {
    this.hoveredNode = node;
    this.refresh();
  }

  /** @param {MapTool | null} tool */
  useTool(tool) {
    this.tool = tool;
    this.refresh();
  }

  get frame() {
    return this.snapshot;
  }

  retry = () => this.#subscription.retry();
  isWaiting = () => this.#subscription.isWaiting();

  /** Fetch what is missing and update every panel, once however often this is called. */
  refresh() {
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      this.#subscription.refresh();
      const { snapshot } = this;
      if (snapshot) for (const panel of this.#panels) panel.update?.(snapshot);
      for (const listener of this.#listeners) listener();
    });
  }

  /** @param {URLSearchParams} link */
  #adopt(link) {
    this.link = link;
    setTheme(link.get("theme"));
    if (this.problem?.status === 400) this.problem = null;
    // A typing slip must never quietly give another forest.
    const known = [
      ...this.settingNames,
      ...PAGE_PARAMS,
      ...VIEW_PARAMS,
      ...(this.options.params ?? []),
    ];
    const stranger = [...link.keys()].find((name) => !known.includes(name));
    if (stranger !== undefined) {
      this.problem = new ApiError(
        `This link has an unknown setting, “${stranger}”.`,
        400,
        stranger,
      );
    }
    this.refresh();
  }

  #want() {
    if (this.problem?.status === 400) return null;
    const { link } = this;
    const { keys, gallery, growth } = describeParts(link, this.table, this.snapshot);
    /** @type {Set<Part>} */
    const needed = new Set(["dataset", ...this.#panels.flatMap((panel) => panel.needs?.() ?? [])]);
    const part = [...needed].filter((name) => keys[name] !== this.#keys[name]).sort();
    if (!part.length && keys.snapshot === this.#keys.snapshot) return null;
    const asked = only(link, [...this.settingNames, "point", "x_feature", "y_feature", "tree"]);
    const params = withParams({ part, ...(part.includes("thumbnails") && gallery) }, asked);
    return { path: "frame", params, link, work: `${growth} ${link.get("n_trees")}` };
  }

  /** @param {any} reply @param {{link: URLSearchParams, params: URLSearchParams}} wanted */
  #receive(reply, { link, params }) {
    if (reply.dataset) reply.dataset.classes &&= reply.dataset.classes.map(className);
    /** @type {any} */
    const old = this.snapshot;
    const asked = describeParts(link, this.table, old).keys;
    const snapshot = { ...reply, dataset: reply.dataset ?? old.dataset };
    const { keys, gallery } = describeParts(link, this.table, snapshot);
    const answered = ["snapshot", ...params.getAll("part")];
    /** @type {Record<string, string>} */
    const held = {};
    for (const [name, key] of Object.entries(keys)) {
      const unchanged = this.#keys[name] === asked[/** @type {Part} */ (name)];
      if (unchanged) snapshot[name] ??= old[name];
      if (unchanged || answered.includes(name)) held[name] = key;
    }
    // The page of thumbnails was asked for before the number of trees was known.
    if (snapshot.thumbnails && snapshot.thumbnails.first !== gallery.first) delete held.thumbnails;
    this.#keys = held;
    this.snapshot = snapshot;
    this.snapshotLink = link;
    this.refresh();
  }
}
