/** A file's bytes from the text of its parts, which are slices of it in base64. @param {string[]} texts */
export function join(texts) {
  const slices = texts.map((text) => atob(text));
  const bytes = new Uint8Array(slices.reduce((sum, slice) => sum + slice.length, 0));
  let end = 0;
  for (const slice of slices)
    for (let at = 0; at < slice.length; at++) bytes[end++] = slice.charCodeAt(at);
  return bytes;
}

/** As `join`, for a file in gzip form. @param {string[]} texts */
export function unpack(texts) {
  const stream = new Blob([join(texts)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
