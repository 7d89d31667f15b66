import { Phone } from "lucide-preact";
import { page, say } from "../shared/page";

function Line({ label, number, first }: { label: string; number: string; first?: boolean }) {
  return (
    <li class={first ? "first" : undefined}>
      <a href={`tel:${number.replace(/[^+\d]/g, "")}`}>
        <Phone />
        <span>
          <span class="name">{label}</span> <strong>{number}</strong>
        </span>
      </a>
    </li>
  );
}

/** Whom to call. It needs no connection. */
export function Numbers() {
  const { numbers, home } = page.value;
  const contacts = home?.contacts.map(({ name, number }) => ({ label: name, number })) ?? [];
  return (
    <ul class="numbers" aria-label={say("device.help.numbers")}>
      {[...numbers.slice(0, 1), ...contacts, ...numbers.slice(1)].map((line, place) => (
        <Line key={line.label} {...line} first={place === 0} />
      ))}
    </ul>
  );
}
