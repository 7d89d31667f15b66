/** What makes a page behave as a device: it stays awake, opens offline, and receives shares. */

import { signal } from "@preact/signals";

export interface Pasted {
  text?: string;
  image?: Blob;
}

/** What the paste box opens with, or null while it is shut. */
export const pasting = signal<Pasted | null>(null);

export function stayAwake(): void {
  // The lock is dropped whenever the page is hidden, and a low battery may refuse it.
  const lock = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", lock);
  void lock();
}

export function install(): void {
  const workers = navigator.serviceWorker;
  workers?.register("/worker.js").catch(console.error);
  if (location.hash !== "#shared" || !workers) return;
  history.replaceState(null, "", "/");
  // Any site can post a share, so it only fills the box. The person decides whether to send it.
  workers.onmessage = ({ data }) => {
    pasting.value = data;
  };
  workers.controller?.postMessage("shared");
}
