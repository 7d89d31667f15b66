import { ImagePlus, MessageSquareText, Tag } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { explain, say } from "../shared/page";
import type { Pasted } from "./appliance";
import { type Source, send } from "./conversation";
import { readImage } from "./images";
import { Sheet } from "./Sheet";

const MOST_CHARACTERS = 10_000;

export function PasteBox({ given, close }: { given: Pasted; close(): void }) {
  const [text, setText] = useState(given.text ?? "");
  const [image, setImage] = useState(given.image);
  const [reading, setReading] = useState(false);
  const [problem, setProblem] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const preview = useMemo(() => image && URL.createObjectURL(image), [image]);
  useEffect(() => () => URL.revokeObjectURL(preview ?? ""), [preview]);

  async function check(source: Source) {
    if (reading) return;
    if (!image && !text.trim()) return setProblem(say("device.paste.empty"));
    setProblem("");
    setReading(true);
    try {
      const words = [text.trim(), image && (await readImage(image))].filter(Boolean).join("\n");
      if (words.length > MOST_CHARACTERS) return setProblem(say("device.paste.too_long"));
      // The person may have moved on, perhaps to an emergency, while the picture was being read.
      if (!picker.current) return;
      close();
      void send(words, source);
    } catch (error) {
      setProblem(explain(error));
    } finally {
      setReading(false);
    }
  }

  return (
    <Sheet title={say("device.paste.title")} close={close}>
      <label class="field">
        {say("device.paste.field")}
        <textarea
          rows={3}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={(event) => setImage(event.clipboardData?.files[0] ?? image)}
        />
      </label>
      <div class="row">
        {preview && <img class="preview" src={preview} alt={say("device.paste.picture")} />}
        <button
          type="button"
          class="button"
          onClick={() => (image ? setImage(undefined) : picker.current?.click())}
        >
          {!image && <ImagePlus />}
          {say(image ? "device.paste.remove" : "device.paste.add")}
        </button>
        <p class="soft fine">{say("device.paste.not_kept")}</p>
        <input
          ref={picker}
          type="file"
          accept="image/*"
          hidden
          onChange={({ currentTarget }) => {
            setImage(currentTarget.files?.[0]);
            currentTarget.value = "";
          }}
        />
      </div>
      <p role="status" class={problem ? "problem" : "soft"}>
        {reading && image ? say("device.paste.reading") : problem}
      </p>
      <div class="row">
        <button type="button" class="button primary" aria-disabled={reading} onClick={() => check("pasted")}>
          <MessageSquareText />
          {say("device.paste.message")}
        </button>
        <button type="button" class="button" aria-disabled={reading} onClick={() => check("label")}>
          <Tag />
          {say("device.paste.label")}
        </button>
      </div>
    </Sheet>
  );
}
