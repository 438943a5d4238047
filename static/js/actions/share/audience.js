import { HAS_SERVER } from "../../core/host.js";

/** What to know before passing a link on. @param {Lab} lab */
export function whoCanOpen({ snapshot }) {
  const uploaded = snapshot?.dataset.uploaded;
  if (uploaded && !HAS_SERVER)
    return "Your upload stays in this browser, so these links will not open for anyone else.";
  if (["localhost", "127.0.0.1", "[::1]"].includes(location.hostname))
    return "These links open only on this computer. To share them, put Forest Lab on a server or a static site.";
  return uploaded ? "Anyone who has one of these links can see your upload." : "";
}
