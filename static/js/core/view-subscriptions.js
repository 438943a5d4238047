// The views' subscriptions. They fail together: one message, one retry, and no old numbers on show.
import { watcher } from "../ui/dom.js";
import { problemBox } from "../ui/problem.js";
import { agree } from "./link.js";
import { createSubscription } from "./subscription.js";

/**
 * @typedef {object} Member
 * @property {HTMLElement} root
 * @property {() => Wanted | null} want
 * @property {ReturnType<typeof createSubscription>} subscription
 * @property {Problem | null} problem
 * @property {boolean} isStale true from a failure until the next reply
 */

/** @param {Lab} lab */
export function createViewSubscriptions(lab) {
  /** @type {Member[]} */
  const members = [];
  /** @type {HTMLElement | undefined} */
  let notice;
  const [changed, datasetChanged] = [watcher(), watcher()];

  function showProblem() {
    const stale = members.filter(({ isStale, want }) => isStale && want()).map(({ root }) => root);
    for (const { root } of members) root.toggleAttribute("data-stale", stale.includes(root));
    const { root, problem } =
      (!lab.problem && members.find(({ problem, root }) => problem && root.isConnected)) || {};
    if (!changed(problem)) return;
    notice?.remove();
    if (!root || !problem) return;
    const field = problem.field ?? "";
    const canDrop = lab.viewParams.includes(field) && lab.link.has(field);
    const drop = { [`Drop “${field}”`]: () => lab.set({ [field]: null }) };
    notice = problemBox(problem.message, canDrop ? drop : { "Try again": lab.retry });
    (root.closest(".view") ?? root).prepend(notice);
  }

  return {
    /**
     * @template T
     * @param {HTMLElement} root what the replies are drawn in. Nothing is fetched while it is hidden
     * @param {(snapshot: Snapshot) => Wanted<T> | null} want
     * @param {(reply: T, snapshot: Snapshot) => void} onReply gets the snapshot that it was asked for
     */
    add(root, want, onReply) {
      let awake = false;
      function wantNow() {
        const { snapshot, link, snapshotLink, settingNames } = lab;
        // A view that has just appeared does not ask about a model that is on its way out.
        awake = !root.closest("[hidden]") && (awake || agree(link, snapshotLink, settingNames));
        const wanted = snapshot?.n_trees && awake && want(snapshot);
        return wanted ? { ...wanted, snapshot } : null;
      }
      const subscription = createSubscription(
        wantNow,
        (reply, { snapshot }) => {
          if (member.isStale) lab.refresh();
          member.isStale = false;
          onReply(/** @type {T} */ (reply), snapshot);
        },
        (problem) => {
          member.problem = problem;
          if (problem) member.isStale = true;
          lab.refresh();
        },
      );
      /** @type {Member} */
      const member = { root, want: wantNow, subscription, problem: null, isStale: false };
      members.push(member);
      lab.refresh();
      return subscription;
    },
    refresh() {
      // A view that was hidden while the data changed and changed back holds a reply to old rows.
      if (datasetChanged(lab.snapshot?.dataset))
        for (const { subscription } of members) subscription.forget();
      for (const { subscription } of members) subscription.refresh();
      showProblem();
    },
    retry() {
      for (const { subscription, problem } of members) if (problem) subscription.retry();
    },
    wants: () => members.map(({ want }) => want),
  };
}
