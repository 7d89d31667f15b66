/** The demo's guided story. Its steps do only what a visitor could do by hand, and move the clock. */

import {
  ArrowLeft,
  ArrowRight,
  ClipboardPaste,
  ExternalLink,
  FastForward,
  MessageCircle,
} from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { ticketOf } from "../card/shape";
import { request } from "../shared/api";
import { explain, type Home, page, refresh, type Step, say } from "../shared/page";
import { lookSoon, notices } from "./announcer";
import { send } from "./conversation";
import { Suggestions } from "./Idle";
import { clear, scene } from "./scene";
import { enter, familyLink, leave, token } from "./session";
import { speaker } from "./voice";

const ICONS = {
  say: MessageCircle,
  yes: MessageCircle,
  paste: ClipboardPaste,
  skip: FastForward,
  family: ExternalLink,
};

async function skip(place: number): Promise<void> {
  // How far away a check-in is depends on what has been said since the page was loaded.
  await refresh(token);
  await request("/api/demo/advance", token, { seconds: page.value.home?.demo?.story[place]?.seconds });
  await refresh(token);
  speaker.stop();
  clear();
  notices.value = [];
  lookSoon(0);
}

export function Guide({ demo, reveal }: { demo: NonNullable<Home["demo"]>; reveal(): void }) {
  const [place, setPlace] = useState(0);
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  const step = demo.story[place];
  const family = familyLink();
  const answered = step?.does === "yes" && !ticketOf(scene.value?.call?.result);
  const Icon = ICONS[step?.does ?? "say"];

  // The visitor may have tapped Yes on the card.
  useEffect(() => {
    if (answered && !busy) setPlace(place + 1);
  }, [answered, busy, place]);

  async function play({ does, words }: Step) {
    if (busy) return;
    if (does === "family") window.open(family, "_blank", "noopener");
    else {
      setBusy(true);
      reveal();
      const done = does === "skip" ? skip(place) : send(words, does === "paste" ? "pasted" : "said");
      const failure = await done.then(() => "", explain);
      setProblem(failure);
      setBusy(false);
      if (failure) return;
    }
    setPlace(place + 1);
  }

  const restart = () =>
    enter("/api/demo/reset", { confirm: true }).catch((error) => setProblem(explain(error)));
  const back = () => setPlace(place - (demo.story[place - 1]?.does === "yes" ? 2 : 1));
  return (
    <section class="guide panel stack" aria-label={say("stories.title")}>
      <div class="guide-title">
        <h2>{say(`stories.${demo.kind}.title`)}</h2>
        <button
          type="button"
          class="button quiet round"
          aria-label={say("stories.back")}
          disabled={!place}
          onClick={back}
        >
          <ArrowLeft />
        </button>
        <span class="soft place">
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
      <p aria-live="polite">
        {step && place > 0 && <strong>{say("stories.next")} </strong>}
        {step?.note ?? say("stories.end")}
      </p>
      {step ? (
        <button type="button" class="button primary step" aria-disabled={busy} onClick={() => play(step)}>
          <Icon />
          {step.words ?? say("stories.family")}
        </button>
      ) : (
        <Suggestions lines={demo.lines} />
      )}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="row links">
        {family && step?.does !== "family" && (
          <a href={family} target="_blank" rel="noreferrer">
            {say("family_page.title")}
          </a>
        )}
        {!step && (
          <button type="button" onClick={restart}>
            {say("stories.restart")}
          </button>
        )}
        <button type="button" onClick={leave}>
          {say("device.settings.other_home")}
        </button>
      </div>
    </section>
  );
}
