/** Choices that belong to this screen and not to the person. */

import { computed, effect, signal } from "@preact/signals";
import { stored } from "./api";

const KEY = "hearthside.preferences";
const DEFAULTS = { theme: "auto", textSize: 1, pace: 0.95, aloud: true, developer: false };

export const preferences = signal({ ...DEFAULTS, ...stored<typeof DEFAULTS>(KEY) });

export function prefer(change: Partial<typeof DEFAULTS>): void {
  preferences.value = { ...preferences.value, ...change };
  localStorage.setItem(KEY, JSON.stringify(preferences.value));
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkness.matches);
darkness.addEventListener("change", ({ matches }) => {
  systemIsDark.value = matches;
});

export const theme = computed(() => {
  const chosen = preferences.value.theme;
  return chosen === "dark" || (chosen === "auto" && systemIsDark.value) ? "dark" : "light";
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  document.documentElement.style.setProperty("--text-size", String(preferences.value.textSize));
});
