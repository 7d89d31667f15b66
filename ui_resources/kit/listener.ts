/** Hears one utterance: by the browser's recogniser, or else by recording it for a server to transcribe. */

import { signal } from "@preact/signals";
import { record } from "./recorder";

/** There is no microphone, or the person has not allowed it. */
export class NoMicrophone extends Error {}

export class Listener {
  /** The words so far while listening, and null otherwise. */
  readonly hearing = signal<string | null>(null);
  private Recogniser: typeof SpeechRecognition | undefined =
    window.SpeechRecognition ?? window.webkitSpeechRecognition;
  private end?: () => void;
  private attempt = 0;

  constructor(private readonly transcribe: (wav: Blob, language: string) => Promise<string>) {}

  /** Resolves with the words, which are empty if nothing was said or listening was cancelled. */
  async listen(language: string): Promise<string> {
    this.cancel();
    const attempt = this.attempt;
    this.hearing.value = "";
    try {
      const words = (await this.recognise(language)) ?? (await this.recorded(language, attempt));
      return attempt === this.attempt ? words.trim() : "";
    } finally {
      if (attempt === this.attempt) this.hearing.value = null;
    }
  }

  /** Stop, and use what was heard. */
  finish(): void {
    this.end?.();
  }

  cancel(): void {
    this.attempt++;
    this.finish();
    this.hearing.value = null;
  }

  /** Null if this browser has no recogniser that works. */
  private async recognise(language: string): Promise<string | null> {
    if (!this.Recogniser) return null;
    const recogniser = new this.Recogniser();
    const attempt = this.attempt;
    let words = "";
    recogniser.lang = language;
    recogniser.interimResults = true;
    this.end = () => recogniser.stop();
    return new Promise((resolve, reject) => {
      recogniser.onresult = ({ results }) => {
        words = Array.from(results, (result) => result[0]?.transcript).join("");
        if (attempt === this.attempt) this.hearing.value = words;
      };
      recogniser.onerror = ({ error }) => {
        if (error === "not-allowed" || error === "audio-capture") reject(new NoMicrophone());
        else if (error !== "no-speech" && error !== "aborted" && !words) {
          // Some browsers have the interface and no service behind it.
          if (navigator.onLine) this.Recogniser = undefined;
          resolve(null);
        }
      };
      recogniser.onend = () => resolve(words);
      recogniser.start();
    });
  }

  private async recorded(language: string, attempt: number): Promise<string> {
    const stop = new AbortController();
    this.end = () => stop.abort();
    const microphone = await navigator.mediaDevices?.getUserMedia({ audio: true }).catch(() => undefined);
    if (!microphone) throw new NoMicrophone();
    const wav = await record(microphone, stop.signal);
    return wav && attempt === this.attempt ? this.transcribe(wav, language) : "";
  }
}
