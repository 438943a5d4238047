// Each page's modules as one classic script. A module cannot load in a sandboxed frame or from a disk.
import { join } from "node:path";
import { URL, fileURLToPath } from "node:url";
import { build } from "esbuild";
import { locate } from "./pack.js";

/** In a single file, a page's address is not its link: see static/js/site/start.js. */
const ADDRESS = { "location.search": "forestlabSearch", "location.href": "document.baseURI" };

/** The text of each script and style sheet, by its name under `folder`. */
export async function bundle({ folder, pages, others, styles }) {
  const shared = {
    absWorkingDir: folder,
    bundle: true,
    minify: true,
    write: false,
    logLevel: "error",
  };
  const text = async (options) => (await build({ ...shared, ...options })).outputFiles[0].text;
  const swapHost = {
    name: "swap host",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\/host\.js$/ }, ({ resolveDir, path }) =>
        join(resolveDir, path) === join(folder, "js/core/host.js")
          ? { path: join(folder, "js/site/host.js") }
          : null,
      ),
  };
  const script = (imports, define) =>
    text({
      stdin: {
        contents: imports.map((name) => `import "./${name}";`).join(""),
        resolveDir: folder,
      },
      // Only this format allows `await` outside a function, so the function is added here.
      format: "esm",
      banner: { js: '(async()=>{"use strict";' },
      footer: { js: "})()" },
      define: { "import.meta.url": "location.href", ...define },
      loader: { ".wasm": "binary" },
      alias: {
        "brotli-dec-wasm": fileURLToPath(new URL("pkg", import.meta.resolve("brotli-dec-wasm"))),
        pyodide: join(locate(), "pyodide.mjs"),
        "pyodide/pyodide.asm.mjs": join(locate(), "pyodide.asm.mjs"),
      },
      external: ["node:*", "ws"],
      plugins: [swapHost],
    });

  const texts = {};
  for (const name of pages) texts[name] = await script(["js/site/start.js", name], ADDRESS);
  for (const name of others) texts[name] = await script([name]);
  const loader = { ".svg": "dataurl", ".png": "dataurl", ".woff2": "dataurl" };
  for (const name of styles) texts[name] = await text({ entryPoints: [name], loader });
  return texts;
}
