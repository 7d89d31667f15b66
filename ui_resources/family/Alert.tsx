import { TriangleAlert } from "lucide-preact";
import type { Incident } from "./session";
import { useAction } from "./useAction";

export function Alert({ incident, person }: { incident: Incident; person: string }) {
  const { run, acting, answer, failed } = useAction(person);
  return (
    <article class={incident.drill ? "card yellow" : "card red"}>
      <header>
        <span class="badge">
          <TriangleAlert />
        </span>
        <h2 class="titles title long">{incident.text.replace(/^Hearthside: /, "")}</h2>
      </header>
      <p class="soft fine">{incident.opened}</p>
      <p role="alert">
        <strong>{incident.status}</strong>
      </p>
      <div class="actions">
        {incident.responses.map(({ value, label }) => (
          <button
            key={value}
            type="button"
            class={value === "take" ? "button primary take" : "button"}
            aria-disabled={acting.busy}
            onClick={() => run("respond_to_incident", { incident: incident.id, response: value })}
          >
            {label}
          </button>
        ))}
      </div>
      {failed && answer}
      {incident.responder_card.length > 0 && (
        <dl>
          {incident.responder_card.map(({ field, label, text }) => (
            <div key={field}>
              <dt class="soft fine">{label}</dt>
              <dd>{field === "local_help" ? <a href={`tel:${text}`}>{text}</a> : text}</dd>
            </div>
          ))}
        </dl>
      )}
    </article>
  );
}
