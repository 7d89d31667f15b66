/** The demo's guided story. Its steps do only what a visitor could do by hand, and move the clock. */

import { ArrowLeft, ArrowRight, ExternalLink, FastForward, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { request } from "../shared/api";
import { explain, type Home, refresh, type Step, say } from "../shared/page";
import { lookSoon } from "./announcer";
import { send } from "./conversation";
import { Suggestions } from "./Idle";
import { clear } from "./scene";
import { familyLink, token } from "./session";

async function perform({ say: words, paste, seconds }: Step): Promise<void> {
  if (words) await send(words);
  if (paste) await send(paste, "pasted");
  if (!seconds) return;
  clear();
  await request("/api/demo/advance", token, { seconds });
  await refresh(token);
  lookSoon(0);
}

export function Guide({ demo, reveal }: { demo: NonNullable<Home["demo"]>; reveal(): void }) {
  const [place, setPlace] = useState(0);
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const step = demo.story[place];
  const family = familyLink();

  async function play(played: Step) {
    if (busy) return;
    setBusy(true);
    reveal();
    const failure = await perform(played).then(() => "", explain);
    setProblem(failure);
    setBusy(false);
    if (!failure) setPlace(place + 1);
  }

  return (
    <section class="guide panel stack" aria-label={say("stories.title")}>
      <div class="guide-title">
        <h2>{say(`stories.${demo.kind}.title`)}</h2>
        <button
          type="button"
          class="button quiet round"
          aria-label={say("stories.back")}
          disabled={!place}
          onClick={() => setPlace(place - 1)}
        >
          <ArrowLeft />
        </button>
        <span class="soft">
          {Math.min(place + 1, demo.story.length)}/{demo.story.length}
        </span>
        <button
          type="button"
          class="button quiet round"
          aria-label={say("stories.skip")}
          disabled={!step}
          onClick={() => setPlace(place + 1)}
        >
          <ArrowRight />
        </button>
      </div>
      <p aria-live="polite">{step?.note ?? say("stories.end")}</p>
      {step && !step.family && (
        <button type="button" class="button primary step" aria-disabled={busy} onClick={() => play(step)}>
          {step.seconds ? <FastForward /> : <Play />}
          {step.label}
        </button>
      )}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      {family && (
        <a
          class={step?.family ? "button primary step" : "family-link"}
          href={family}
          target="_blank"
          rel="noreferrer"
          onClick={() => step?.family && setPlace(place + 1)}
        >
          {say("stories.family")}
          <ExternalLink />
        </a>
      )}
      {!step && <Suggestions lines={demo.lines} />}
    </section>
  );
}
