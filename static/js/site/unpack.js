// From the text of a file's parts, which are slices of it in base64, back to its bytes.

const decode = async (/** @type {string} */ text) =>
  (await fetch(`data:application/octet-stream;base64,${text}`)).arrayBuffer();

export const join = async (/** @type {string[]} */ texts) =>
  new Blob(await Promise.all(texts.map(decode)));

/** For a file in gzip form. @param {string[]} texts */
export async function unpack(texts) {
  const stream = (await join(texts)).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
