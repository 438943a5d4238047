// The site's engine, run by the build.
/* global Deno */
import { pathToFileURL } from "node:url";
import { locate } from "./pack.js";

/** `starter` is the path of the page's python.js. Uploads are kept in the `uploads` that this gives. */
export async function startEngine({ starter, archives }) {
  const { startPython } = await import(pathToFileURL(starter).href);
  const uploads = new Map();
  const bridge = {
    find_upload: (id) => uploads.get(id),
    read_upload: ({ payload }) => payload,
    add_upload: (id, kind, token, payload) => uploads.set(id, { kind, token, payload }),
    remove_upload: (id) => uploads.delete(id),
    report: () => true,
  };
  const files = archives.map((path) => Deno.readFileSync(path).buffer);
  return { ...(await startPython(locate(), files, bridge)), uploads };
}

export async function rehearse(options) {
  const { pyodide } = await startEngine(options);
  await pyodide.pyimport("forestlab.site.browser.rehearsal").rehearse();
}
