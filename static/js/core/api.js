// The one way to the server.
import { activity, pause, slow, track } from "./activity.js";

const ROOT = "api/v1/";
const PATIENCE = 300;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 with no reply @param {string | null} [field] */
  constructor(message, status, field = null) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/** @param {string} path @param {URLSearchParams} [params] */
export const apiUrl = (path, params) => ROOT + path + (params?.size ? `?${params}` : "");

/**
 * The reply's JSON. Shows progress when slow, and waits out a busy server.
 * @param {string} path
 * @param {URLSearchParams} [params]
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function request(path, params, options = {}) {
  const url = apiUrl(path, params);
  const wait = { fraction: null, busy: false };
  async function report() {
    slow.add(wait);
    while (slow.has(wait)) {
      activity.dispatchEvent(new Event("change"));
      if (!wait.busy && !options.method) wait.fraction = await fractionDone(url);
      await pause(PATIENCE);
    }
  }
  const timer = setTimeout(report, PATIENCE);
  try {
    return await track(fetchWhenFree(url, options, wait));
  } catch (error) {
    if (error instanceof ApiError || options.signal?.aborted) throw error;
    throw new ApiError("The server can’t be reached. Your settings are safe in the link.", 0);
  } finally {
    clearTimeout(timer);
    if (slow.delete(wait)) activity.dispatchEvent(new Event("change"));
  }
}

/** @param {string} url @param {RequestInit} options @param {{busy: boolean}} wait */
async function fetchWhenFree(url, options, wait) {
  for (;;) {
    const reply = await fetch(url, options);
    if (reply.ok) return reply.status === 204 ? null : reply.json();
    const retryAfter = Number(reply.headers.get("Retry-After"));
    wait.busy = reply.status === 503 && retryAfter > 0;
    if (!wait.busy) {
      const { detail, field } = await reply.json().catch(() => ({}));
      throw new ApiError(detail ?? `The server failed (${reply.status}).`, reply.status, field);
    }
    // Spread out, so that a full room does not come back all at once.
    await pause(retryAfter * (1000 + 500 * Math.random()));
  }
}

/** @param {string} url */
const fractionDone = (url) =>
  fetch(apiUrl("progress", new URLSearchParams({ request: url.slice(ROOT.length) })))
    .then((reply) => reply.json())
    .then(({ fraction }) => fraction ?? null)
    .catch(() => null);

/**
 * Keeps a reply in step with what is wanted. One request is out at a time, so replies come in
 * order and a drag is coalesced. A request that is both slow and outdated is dropped.
 * @template {Wanted} W
 * @param {() => W | null} want
 * @param {(reply: any, wanted: W) => void} onReply
 * @param {(error: ApiError | null) => void} onError called with null once the error is past
 */
export function createFeed(want, onReply, onError) {
  /** @type {{work: string, stop: AbortController, late: boolean} | null} */
  let flight = null;
  let answered = "";
  let failed = "";

  function refresh() {
    const wanted = want();
    const url = wanted ? apiUrl(wanted.path, wanted.params) : "";
    const work = wanted?.work ?? url;
    if (flight) {
      if (wanted && (work === flight.work || !flight.late)) return;
      flight.stop.abort();
      flight = null;
    }
    if (failed && url === failed) return;
    if (failed) onError(null);
    failed = "";
    if (wanted && url !== answered) send(wanted, url, work);
  }

  /** @param {W} wanted @param {string} url @param {string} work */
  async function send(wanted, url, work) {
    const mine = { work, stop: new AbortController(), late: false };
    flight = mine;
    const timer = setTimeout(() => {
      mine.late = true;
      refresh();
    }, PATIENCE);
    const outcome = await request(wanted.path, wanted.params, { signal: mine.stop.signal }).then(
      (reply) => ({ reply, error: null }),
      (error) => ({ reply: null, error }),
    );
    clearTimeout(timer);
    if (flight !== mine) return;
    flight = null;
    if (outcome.error) {
      failed = url;
      onError(outcome.error);
    } else {
      answered = url;
      onReply(outcome.reply, wanted);
    }
    refresh();
  }

  return {
    refresh,
    /** Forget what has been answered or has failed, and ask again. */
    retry() {
      answered = failed = "";
      onError(null);
      refresh();
    },
    isWaiting: () => flight !== null,
  };
}
