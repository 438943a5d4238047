// Forest Lab's optional script for pages that embed it: it fits each widget's frame to its content,
// fires "forestlab:change" on the frame, and offers ForestLab.set(frame, {n_trees: 50, point: [3, 4]}).
(() => {
  const root = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const widgets = () =>
    [...document.querySelectorAll("iframe")].filter(({ src }) => src.startsWith(root.href));
  const LISTEN = { subject: "forestlab.listen" };
  /** Where to address each frame that has been heard from. @type {WeakMap<Element, string>} */
  const origins = new WeakMap();
  /** @type {WeakMap<Element, object[]>} */
  const waiting = new WeakMap();

  /** @param {HTMLIFrameElement} frame @param {object} changes */
  function set(frame, changes) {
    const target = origins.get(frame);
    if (target) frame.contentWindow?.postMessage({ subject: "forestlab.set", changes }, target);
    else waiting.set(frame, [...(waiting.get(frame) ?? []), changes]);
  }

  addEventListener("message", ({ source, origin, data }) => {
    const frame = widgets().find(({ contentWindow }) => contentWindow === source);
    // A sandboxed frame's origin is "null".
    if (!frame || (origin !== root.origin && origin !== "null")) return;
    origins.set(frame, origin === "null" ? "*" : origin);
    for (const changes of waiting.get(frame) ?? []) set(frame, changes);
    waiting.delete(frame);
    if (data?.subject === "forestlab.ready") frame.contentWindow?.postMessage(LISTEN, "*");
    if (data?.subject === "lti.frameResize" && data.height > 0) {
      const border =
        getComputedStyle(frame).boxSizing === "border-box"
          ? frame.offsetHeight - frame.clientHeight
          : 0;
      frame.style.height = `${data.height + border}px`;
    }
    if (data?.subject === "forestlab.change") {
      frame.dispatchEvent(
        new CustomEvent("forestlab:change", { detail: data.detail, bubbles: true }),
      );
    }
  });
  // Widgets that were ready before this script ran.
  for (const frame of widgets()) frame.contentWindow?.postMessage(LISTEN, "*");
  // A page with widgets from two servers loads this twice, and each copy serves its own frames.
  const others = Reflect.get(window, "ForestLab");
  /** @type {typeof set} */
  const route = (frame, changes) =>
    (others?.set && !frame.src.startsWith(root.href) ? others.set : set)(frame, changes);
  Object.assign(window, { ForestLab: { set: route } });
})();
