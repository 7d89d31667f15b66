/** The live JSON-RPC frames, newest first. */

import { useState } from "preact/hooks";
import type { Frame, FrameLog } from "./frames";
import "./inspector.css";

function Row({ frame }: { frame: Frame }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <time>{frame.at.toLocaleTimeString("en-GB")}</time>
        <span class="channel">
          {frame.outgoing ? "→" : "←"} {frame.channel}
        </span>
        <span>{frame.summary}</span>
      </summary>
      {open && <pre>{frame.json}</pre>}
    </details>
  );
}

export function Inspector({ log }: { log: FrameLog }) {
  return (
    <ol class="inspector" lang="en">
      {log.frames.value.toReversed().map((frame) => (
        <li key={frame.id}>
          <Row frame={frame} />
        </li>
      ))}
    </ol>
  );
}
