// Large files come in parts, each a classic script that sets one string. Unlike fetch, such a script
// loads in a sandboxed frame and from a disk, whatever headers the host sends.
import { pageData } from "../ui/dom.js";

/** @type {SiteManifest} */
export const manifest = pageData("site");
/** In a single file, a lesson's figure is a frame with no address of its own. */
export const singleFile =
  document.URL === "about:srcdoc" ? parent.forestlabFile : window.forestlabFile;

/** @param {string} name @returns {Promise<string>} */
export async function loadPart(name) {
  if (singleFile) return singleFile.parts.get(name) ?? "";
  const script = Object.assign(document.createElement("script"), {
    src: `forestlab/parts/${name}.js`,
  });
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(script, { onload, onerror })),
  ).finally(() => script.remove());
  return Reflect.get(script, "forestlabPart");
}
