// The server's three calls. Each throws if the server or the stream is gone.

async function get(path, query) {
  const url = new URL(`viewer/${path}?${new URLSearchParams(query)}`, location.origin + location.pathname);
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const streams = async () => (await get("streams")).json();
export const site = async (stream) => (await get("site", { stream })).json();

// The newest result, or null if there is none after the one counted `after`.
export async function latest(stream, after) {
  const response = await get("latest", { stream, after });
  if (response.status === 204) return null;
  const buffer = await response.arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const part = (Type, [start, bytes]) => new Type(buffer, 4 + length + start, bytes / Type.BYTES_PER_ELEMENT);
  const decoded = header.pictures.map(async ([camera, span]) => [
    camera,
    await createImageBitmap(new Blob([part(Uint8Array, span)])).catch(() => null),
  ]);
  return {
    ...header,
    ids: part(Float64Array, header.ids),
    observed: part(Float32Array, header.observed),
    places: part(Float32Array, header.places),
    views: new Map(header.views.map(([camera, size, span]) => [camera, { size, boxes: part(Float32Array, span) }])),
    pictures: new Map(await Promise.all(decoded)),
  };
}
