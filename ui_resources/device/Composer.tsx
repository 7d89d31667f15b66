import { ArrowUp, ClipboardPaste, Mic, Square } from "lucide-preact";
import { useState } from "preact/hooks";
import { say } from "../shared/page";
import { pasting } from "./appliance";
import { listen, pending, send } from "./conversation";
import { listener, speaker } from "./voice";

// Longer than most people type, so probably someone else's message.
const LONG_PASTE = 120;

export function Composer() {
  const [text, setText] = useState("");
  const hearing = listener.hearing.value;
  const listening = hearing !== null;
  const mood = listening
    ? "listening"
    : pending.value.length
      ? "thinking"
      : speaker.saying.value
        ? "speaking"
        : "";

  function submit(event: Event) {
    event.preventDefault();
    if (!text.trim()) return;
    void send(text.trim());
    setText("");
  }

  function paste(event: ClipboardEvent) {
    const [image, pasted] = [event.clipboardData?.files[0], event.clipboardData?.getData("text") ?? ""];
    if (!image && pasted.length < LONG_PASTE) return;
    event.preventDefault();
    pasting.value = { image, text: pasted };
  }

  return (
    <form class={`composer ${mood}`} onSubmit={submit}>
      <button
        type="button"
        class="button primary talk"
        onClick={() => (listening ? listener.finish() : listen())}
      >
        {listening ? <Square /> : <Mic />}
        <span class="wide">{say(listening ? "device.finish" : "device.talk")}</span>
      </button>
      <div class="typing">
        <input
          aria-label={say("device.type")}
          placeholder={listening ? hearing || say("device.listening") : say("device.type")}
          value={text}
          autocomplete="off"
          enterkeyhint="send"
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={paste}
        />
        <button type="submit" class="button quiet round" aria-label={say("device.send")}>
          <ArrowUp />
        </button>
      </div>
      <button
        type="button"
        class="button"
        onClick={() => {
          pasting.value = {};
        }}
      >
        <ClipboardPaste />
        <span class="wide">{say("device.paste.open")}</span>
      </button>
    </form>
  );
}
