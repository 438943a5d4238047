// The engine's thread. It answers one request at a time, and keeps nothing that it could not make again.
import { decompress, initSync } from "brotli-dec-wasm/brotli_dec_wasm.js";
import decompressor from "brotli-dec-wasm/brotli_dec_wasm_bg.wasm";
import { join } from "./unpack.js";

const REPORT_MILLISECONDS = 100;

/** @type {Awaited<ReturnType<typeof import("./python.js").startPython>>} */
let python;
/** The request in hand. @type {{uploads: Map<string, Upload>, permit: string}} */
let job;
let lastReport = 0;

const bridge = {
  find_upload: (/** @type {string} */ id) => job.uploads.get(id),
  read_upload: (/** @type {Upload} */ { payload }) =>
    new (Reflect.get(self, "FileReaderSync"))().readAsArrayBuffer(payload),
  /** @param {string} id @param {string} kind @param {string} token @param {Uint8Array<ArrayBuffer>} bytes */
  add_upload: (id, kind, token, bytes) =>
    job.uploads.set(id, { kind, token, payload: new Blob([bytes]) }),
  remove_upload: (/** @type {string} */ id) => job.uploads.delete(id),
  /** Whether to go on. @param {number} fraction */
  report(fraction) {
    if (performance.now() - lastReport < REPORT_MILLISECONDS) return true;
    lastReport = performance.now();
    postMessage({ fraction });
    return isPermitted();
  },
};

/**
 * A busy worker hears no messages, and shared memory needs special headers. But a worker can read a
 * blob without pausing, and the page can revoke that blob's address.
 */
function isPermitted() {
  const probe = new XMLHttpRequest();
  try {
    probe.open("GET", job.permit, false);
    probe.send();
    return true;
  } catch {
    return false;
  }
}

/** The decompressor never gives its memory back, so this is all that its worker does. @param {string[]} texts */
function expand(texts) {
  initSync({ module: decompressor });
  return decompress(join(texts)).buffer;
}

/** @param {ArrayBuffer[]} files Pyodide's WebAssembly, and then the archives */
async function start([runtime, ...archives]) {
  // Pyodide refuses a classic worker, in which it could not import itself. Here it is bundled, and
  // a sandboxed frame can start no other kind.
  Object.assign(self, { importScripts: undefined });
  const { startPython } = await import("./python.js");
  python = await startPython(runtime, archives, bridge);
  return {};
}

/** @param {typeof job & {request: AppRequest}} message */
async function answer(message) {
  job = message;
  lastReport = performance.now();
  return { reply: await python.answer(message.request), uploads: job.uploads };
}

self.onmessage = async ({ data }) => {
  try {
    if (data.packed) {
      const files = data.packed.map(expand);
      postMessage({ result: files }, { transfer: files });
    } else postMessage({ result: await (data.files ? start(data.files) : answer(data)) });
  } catch (error) {
    postMessage({ failure: `${error}` });
  }
};
