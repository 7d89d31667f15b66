import { ExternalLink, Phone } from "lucide-preact";
import type { Action, Line, Section } from "./shape";

export interface Acting {
  act(action: Action): void;
  busy: boolean;
}

export function Button({ action, act, busy, about }: Acting & { action: Action; about?: string }) {
  const dials = action.href?.startsWith("tel:");
  return (
    <button
      type="button"
      class={action.primary ? "button primary" : "button"}
      // Not `disabled`, which would drop the keyboard's place. A call for help never waits.
      aria-disabled={busy && !action.href}
      aria-label={about && `${action.label}: ${about}`}
      onClick={() => (action.href || !busy) && act(action)}
    >
      {dials && <Phone />}
      {action.label}
      {action.href && !dials && <ExternalLink />}
    </button>
  );
}

function Bars({ lines }: { lines: Line[] }) {
  const top = Math.max(1.5, ...lines.map((line) => line.value ?? 0));
  return (
    <ol class="bars" style={{ "--usual": 1 / top }}>
      {lines.map(({ text, detail, value }, place) => (
        <li key={place} title={[text, detail].filter(Boolean).join(": ")}>
          <span class="track">
            <span class={value == null ? "bar none" : "bar"} style={{ "--height": (value ?? 0) / top }} />
          </span>
          <span class="tick">{text}</span>
          <span class="unseen">{detail}</span>
        </li>
      ))}
    </ol>
  );
}

function Lines({ section, ...acting }: Acting & { section: Section }) {
  const List = section.style === "steps" ? "ol" : "ul";
  // Details as short as prices share their line.
  const figures = section.lines.every(({ detail = "", action }) => detail.length <= 10 && !action);
  return (
    <List class={figures ? `${section.style} figures` : section.style}>
      {section.lines.map(({ text, detail, action }, place) => (
        <li key={place}>
          <p>
            <span class="words">{text}</span>
            {detail && <span class="detail">{detail}</span>}
          </p>
          {action && <Button action={action} about={text} {...acting} />}
        </li>
      ))}
    </List>
  );
}

export function Sections({
  sections,
  level,
  ...acting
}: Acting & { sections: Section[]; level: "h2" | "h3" }) {
  const Heading = level;
  return (
    <div class="sections">
      {sections
        .filter((section) => section.lines.length)
        .map((section, place) => (
          <div key={place} class={`section of-${section.style}`}>
            {section.heading && <Heading class="heading">{section.heading}</Heading>}
            {section.style === "bars" ? (
              <Bars lines={section.lines} />
            ) : (
              <Lines section={section} {...acting} />
            )}
          </div>
        ))}
    </div>
  );
}
