import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { say } from "../shared/page";

/** Takes the stage's place and is not modal, so that the help button stays within reach. */
export function Sheet({
  title,
  close,
  children,
}: {
  title: string;
  close(): void;
  children: ComponentChildren;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    heading.current?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <section class="sheet stack" aria-label={title} onKeyDown={({ key }) => key === "Escape" && close()}>
      <div class="sheet-title">
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
        <button type="button" class="button quiet round" aria-label={say("device.close")} onClick={close}>
          <X />
        </button>
      </div>
      {children}
    </section>
  );
}
