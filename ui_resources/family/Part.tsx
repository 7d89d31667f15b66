import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

export function Part({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ComponentChildren;
}) {
  return (
    <section class="part panel stack">
      <h2>
        <Icon />
        {title}
      </h2>
      {children}
    </section>
  );
}
