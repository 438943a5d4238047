import { send } from "./routes.js";

/** Milliseconds after which an outdated request is dropped rather than waited for. */
const PATIENCE = 300;

/**
 * Keeps a reply in step with what is wanted. One request is out at a time, so replies come in
 * order and the steps of a drag are merged. A request that is both slow and outdated is dropped.
 * @template {Wanted} W
 * @param {() => W | null} want
 * @param {(reply: ReplyTo<W>, wanted: W) => void} onReply
 * @param {(problem: Problem | null) => void} onProblem called with null once the problem is past
 */
export function createSubscription(want, onReply, onProblem) {
  /** @type {{work: string, stop: AbortController, late: boolean} | null} */
  let pending = null;
  let answered = "";
  let failed = "";

  function refresh() {
    const wanted = want();
    const url = wanted ? `${wanted.path}?${wanted.params}` : "";
    const work = wanted?.work ?? url;
    if (pending) {
      if (wanted && (work === pending.work || !pending.late)) return;
      pending.stop.abort();
      pending = null;
    }
    if (failed && url === failed) return;
    if (failed) onProblem(null);
    failed = "";
    if (wanted && url !== answered) start(wanted, url, work);
  }

  /** @param {W} wanted @param {string} url @param {string} work */
  async function start(wanted, url, work) {
    const mine = { work, stop: new AbortController(), late: false };
    pending = mine;
    const timer = setTimeout(() => {
      mine.late = true;
      refresh();
    }, PATIENCE);
    const [outcome] = await Promise.allSettled([send(wanted, mine.stop.signal)]);
    clearTimeout(timer);
    if (pending !== mine) return;
    pending = null;
    if (outcome.status === "fulfilled") {
      answered = url;
      onReply(/** @type {ReplyTo<W>} */ (outcome.value), wanted);
    } else {
      [answered, failed] = ["", url];
      onProblem(outcome.reason);
    }
    refresh();
  }

  return {
    refresh,
    /** Forget what has been answered or has failed, and ask again. */
    retry() {
      answered = failed = "";
      onProblem(null);
      refresh();
    },
    /** The last reply is of no more use, even if the same thing is wanted again. */
    forget() {
      answered = "";
    },
    isWaiting: () => pending !== null,
  };
}
