/** The plain HTTP routes, and the token that a page holds. */

import { SignedOut } from "../kit/connection";

/** The server understood and said no. The message is its sentence, if it gave one. */
export class Refused extends Error {}

/** The server could not answer just now, and trying again may work. */
export class Unavailable extends Error {}

/** Takes the token from the address, where a link or signing in left it, or else from storage. */
export function takeToken(key: string): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    localStorage.setItem(key, given);
    history.replaceState(null, "", location.pathname);
  }
  // A link to a page that is already open changes only the fragment.
  addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
  return localStorage.getItem(key) ?? "";
}

export function stored<T>(key: string): T | null {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

/** A GET, or with a body a POST. */
export async function request<T>(path: string, token: string, body?: object): Promise<T> {
  const raw = body instanceof Blob;
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: raw ? body : JSON.stringify(body),
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": raw ? body.type : "application/json" }),
    },
    signal: AbortSignal.timeout(35_000),
  });
  if (response.ok) return response.status === 204 ? (undefined as T) : response.json();
  if (response.status === 401 && token) throw new SignedOut();
  const { speech } = await response.json().catch(() => ({}));
  if (response.status >= 500 || (response.status === 429 && !speech)) throw new Unavailable(speech);
  throw new Refused(speech);
}
