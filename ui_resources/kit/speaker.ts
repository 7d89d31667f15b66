/** Reads text aloud a sentence at a time, and reports truthfully whether it was played. */

import { signal } from "@preact/signals";

/** `blocked`: the browser wants a tap first. `silent`: there is no voice to speak with. */
export type Outcome = "played" | "blocked" | "silent" | "interrupted";

export interface Voice {
  language: string;
  rate: number;
  /** Respells a sentence for the ear only. */
  pronounce?(sentence: string): string;
}

const START_WITHIN_MS = 5000;
const SLOWEST_MS_PER_LETTER = 300;

export function sentences(text: string): string[] {
  return [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text)].map(
    (part) => part.segment,
  );
}

export class Speaker {
  /** The sentence being spoken, for captions. */
  readonly saying = signal<string | null>(null);
  busy = false;
  private interrupt?: () => void;
  // Chrome drops the events of an utterance that nothing refers to.
  private utterance?: SpeechSynthesisUtterance;

  async speak(text: string, voice: Voice): Promise<Outcome> {
    this.stop();
    if (!("speechSynthesis" in window)) return "silent";
    this.busy = true;
    // Chrome also cuts a long utterance short.
    for (const sentence of sentences(text)) {
      const outcome = await this.utter(sentence, voice);
      if (outcome === "interrupted") return outcome;
      if (outcome !== "played") {
        this.stop();
        return outcome;
      }
    }
    this.busy = false;
    this.saying.value = null;
    return "played";
  }

  stop(): void {
    this.interrupt?.();
    this.busy = false;
    window.speechSynthesis?.cancel();
    this.saying.value = null;
  }

  private utter(sentence: string, voice: Voice): Promise<Outcome> {
    return new Promise((resolve) => {
      // An engine can hang without any event.
      let watchdog = setTimeout(resolve, START_WITHIN_MS, "silent");
      this.interrupt = () => resolve("interrupted");
      this.utterance = new SpeechSynthesisUtterance(voice.pronounce?.(sentence) ?? sentence);
      this.utterance.lang = voice.language;
      this.utterance.rate = voice.rate;
      this.utterance.onstart = () => {
        clearTimeout(watchdog);
        watchdog = setTimeout(resolve, START_WITHIN_MS + sentence.length * SLOWEST_MS_PER_LETTER, "silent");
        this.saying.value = sentence;
      };
      this.utterance.onend = () => resolve("played");
      this.utterance.onerror = ({ error }) => resolve(error === "not-allowed" ? "blocked" : "silent");
      speechSynthesis.speak(this.utterance);
    });
  }
}
