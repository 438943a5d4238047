// Starts Python with the app in it. A worker does this for a page, and Deno does it for the build.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const NOWHERE = "memory://pyodide/";
/** Python wants its standard library as a zip file. This is an empty one: ours is in `archives`. */
const EMPTY_ZIP = new Uint8Array([80, 75, 5, 6, ...Array(18).fill(0)]);
const KERNEL_STACK_BYTES = 2 ** 20;

/**
 * @param {ArrayBuffer | string} runtime Pyodide's WebAssembly or, for Deno, its folder
 * @param {ArrayBuffer[]} archives files for Python's disk
 * @param {object} bridge what forestlab.site.browser.host asks of JavaScript
 * @returns {Promise<{pyodide: any, answer: (request: AppRequest) => Promise<AppReply>}>}
 */
export async function startPython(runtime, archives, bridge) {
  // Pyodide can only be told where its files are. From here on, nothing can be fetched.
  globalThis.fetch = async (address) =>
    new Response(`${address}`.endsWith(".wasm") ? runtime : EMPTY_ZIP, {
      headers: { "Content-Type": "application/wasm" },
    });
  const pyodide = await loadPyodide({
    indexURL: typeof runtime === "string" ? runtime : NOWHERE,
    stdLibURL: `${NOWHERE}empty.zip`,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONPATH: "/lib/python3.14" },
    createPyodideModule,
    fsInit: (/** @type {any} */ disk) => archives.forEach((archive) => extract(archive, disk)),
  });
  pyodide.registerJsModule("forestlab_bridge", { ...bridge, kernels: linkKernels(pyodide) });
  pyodide.pyimport("forestlab.site.browser.start");
  const { answer } = pyodide.pyimport("forestlab.site.browser.host");
  return {
    pyodide,
    answer: ({ method, url, headers, body }) => answer(method, url, JSON.stringify(headers), body),
  };
}

/** An archive is a line of JSON with each file's path and size, and then the files. @param {ArrayBuffer} archive @param {any} disk */
function extract(archive, disk) {
  const bytes = new Uint8Array(archive);
  let start = bytes.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, bytes.subarray(start, (start += size)), { canOwn: true });
  }
}

/** The kernels' entries. They work in Python's own memory, so no array is copied. @param {any} pyodide */
function linkKernels({ FS, _module: runtime }) {
  const module = new WebAssembly.Module(FS.readFile("/kernels/kernels.wasm"));
  const constants = FS.readFile("/kernels/kernels.constants");
  // The stack grows down from where the constants start.
  const base = runtime._memalign(16, KERNEL_STACK_BYTES + constants.length) + KERNEL_STACK_BYTES;
  runtime.HEAPU8.set(constants, base);
  /** @type {Record<string, any>} */
  const env = {
    __linear_memory: runtime.memory,
    __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 1024 }),
    __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, base),
    __memory_base: new WebAssembly.Global({ value: "i32" }, base),
  };
  // The rest is C's library, such as exp. numba has its own names for a few of its functions.
  for (const { name } of WebAssembly.Module.imports(module))
    env[name] ??= runtime[`_${name.replace(/^numba_/, "")}`];
  return new WebAssembly.Instance(module, { env }).exports;
}
