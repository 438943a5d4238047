// The page's side of the engine: starting its worker, and giving it one request at a time.
import { loadPart, manifest } from "./parts.js";
import { saveChanges, uploadsFor } from "./shelf.js";
import { unpack } from "./unpack.js";

/** A request that has run for this long gives way to newer ones, and starts again after them. */
const TURN_MILLISECONDS = 300;
const INTERRUPTED = 499;
const BUILD = `${Object.values(manifest.engine)}`;

export class Engine {
  build = BUILD;
  /** The first one is running. @type {Job[]} */
  #jobs = [];
  /** @type {WeakSet<Job>} */
  #hasGivenWay = new WeakSet();
  /** @type {WeakSet<Job>} */
  #abandoned = new WeakSet();
  /** @type {Promise<Worker> | null} */
  #worker = null;
  /** @type {import("../core/host.js").Progress | null} */
  #starting = null;
  /** @type {number | null} */
  #fraction = null;
  /** The running request may go on for as long as this address exists. */
  #permit = "";

  constructor() {
    addEventListener("pagehide", ({ persisted }) => {
      if (persisted) return;
      delete window.forestlabEngine;
      for (const job of this.#jobs.splice(0)) job.onReply(null);
    });
  }

  /** Start now, so that the first request need not wait. That request reports any failure. */
  prepare() {
    this.#start().catch(() => null);
  }

  /** @param {Job} job */
  submit(job) {
    if (this.#jobs.push(job) === 1) this.#runAll();
  }

  /** @param {Job} job */
  abandon(job) {
    this.#abandoned.add(job);
    if (job === this.#jobs[0]) this.#interrupt();
  }

  /** @param {string} url @returns {import("../core/host.js").Progress} */
  progress(url) {
    const isRunning = this.#jobs[0]?.request.url === url;
    return this.#starting ?? { label: "Working…", fraction: isRunning ? this.#fraction : null };
  }

  #start() {
    return (this.#worker ??= this.#launch().catch((error) => {
      this.#worker = null;
      throw error;
    }));
  }

  async #launch() {
    const fetching = { label: "Fetching the engine…", fraction: 0 };
    this.#starting = fetching;
    const count = Object.values(manifest.engine).flat().length;
    const load = (/** @type {string[]} */ names) =>
      Promise.all(
        names.map((name) => loadPart(name).finally(() => (fetching.fraction += 1 / count))),
      );
    const { worker: own, runtime, library, app, published } = manifest.engine;
    const [script, ...files] = await Promise.all([own, runtime, library, app, published].map(load));
    this.#starting = { label: "Starting the engine…", fraction: null };
    const code = new Blob([await unpack(script)], { type: "text/javascript" });
    const address = URL.createObjectURL(code);
    const [unpacker, worker] = [new Worker(address), new Worker(address)];
    try {
      await call(worker, { files: await call(unpacker, { packed: files }) });
    } catch (error) {
      worker.terminate();
      throw error;
    } finally {
      unpacker.terminate();
    }
    this.#starting = null;
    performance.mark("engine ready");
    return worker;
  }

  async #runAll() {
    while (this.#jobs.length) {
      const [job] = this.#jobs;
      try {
        const reply = await this.#run(job);
        if (reply?.status === INTERRUPTED) {
          this.#hasGivenWay.add(job);
          this.#jobs.push(job);
        } else if (reply) job.onReply(reply);
      } catch (error) {
        job.onFailure(error);
      }
      this.#jobs.shift();
    }
  }

  /** @param {Job} job @returns {Promise<AppReply | null>} */
  async #run(job) {
    const { request } = job;
    const [worker, before] = await Promise.all([this.#start(), uploadsFor(request.url)]);
    if (this.#abandoned.has(job)) return null;
    this.#fraction = null;
    this.#permit ||= URL.createObjectURL(new Blob(["go on"]));
    const turnEnds = performance.now() + TURN_MILLISECONDS;
    const message = { request, uploads: before, permit: this.#permit };
    const { reply, uploads } = await call(worker, message, (fraction) => {
      this.#fraction = fraction;
      const isWanted = (/** @type {Job} */ other) =>
        other !== job && !this.#hasGivenWay.has(other) && !this.#abandoned.has(other);
      if (performance.now() > turnEnds && this.#jobs.some(isWanted)) this.#interrupt();
    }).catch((error) => {
      this.#worker = null;
      throw error;
    });
    // Nobody would learn the ID of an abandoned upload, so nobody could delete it.
    if (this.#abandoned.has(job)) return null;
    return saveChanges(before, uploads).then(() => reply, noRoom);
  }

  #interrupt() {
    URL.revokeObjectURL(this.#permit);
    this.#permit = "";
  }
}

/**
 * The worker's result for a message. A worker that fails is ended, as its Python may be broken.
 * @param {Worker} worker
 * @param {{files?: ArrayBuffer[], [name: string]: unknown}} message
 * @param {(fraction: number) => void} [onProgress]
 * @returns {Promise<any>}
 */
const call = (worker, message, onProgress) =>
  new Promise((resolve, reject) => {
    function fail(/** @type {string} */ cause) {
      worker.terminate();
      console.error(cause);
      reject(new Error(cause));
    }
    worker.onerror = ({ message }) => fail(message);
    worker.onmessage = ({ data }) => {
      if (data.result) resolve(data.result);
      else if (data.failure) fail(data.failure);
      else onProgress?.(data.fraction);
    };
    worker.postMessage(message, message.files ?? []);
  });

/** @returns {AppReply} */
function noRoom() {
  const detail = "This browser has no room to keep the upload. Delete an earlier one.";
  return { status: 507, headers: [], body: new TextEncoder().encode(JSON.stringify({ detail })) };
}

/** The engine of any frame in this tab that we may reach, or else a new one in this frame. */
export function sharedEngine() {
  const frames = [window.top ?? window];
  for (const frame of frames) {
    try {
      // Another version of the site, or another site on this host, has other files.
      if (frame.forestlabEngine?.build === BUILD) return frame.forestlabEngine;
    } catch {
      // It belongs to another origin, though its own frames may not.
    }
    for (let at = 0; at < frame.length; at++) frames.push(frame[at]);
  }
  return (window.forestlabEngine = new Engine());
}
