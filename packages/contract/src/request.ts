/** The body and headers of an API call. Bytes in `data` travel as they are. */
export function requestFor(input: unknown) {
  const { data, ...others } = Object(input) as { data?: unknown };
  if (!(data instanceof Uint8Array)) {
    return { body: JSON.stringify(input), headers: { "content-type": "application/json" } };
  }
  const headers = {
    "content-type": "application/octet-stream",
    "proctor-input": encodeURIComponent(JSON.stringify(others)),
  };
  return { body: data as Uint8Array<ArrayBuffer>, headers };
}
