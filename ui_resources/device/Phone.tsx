/** The on-screen phone: what each contact would have received. */

import { signal } from "@preact/signals";
import { MessageCircle } from "lucide-preact";
import { useState } from "preact/hooks";
import { request } from "../shared/api";
import { type Home, localeTag, say } from "../shared/page";
import { token } from "./session";

interface Message {
  id: string;
  to: string;
  channel: string;
  text: string;
  link: string | null;
  at: string;
}

export const messages = signal<Message[]>([]);

export async function collectMessages(): Promise<void> {
  const phone = await request<{ messages: Message[] }>("/api/phone", token);
  if (JSON.stringify(phone.messages) !== JSON.stringify(messages.peek())) messages.value = phone.messages;
}

export function Phone({ home }: { home: Home }) {
  const all = messages.value;
  const [picked, pick] = useState<{ name: string; among?: string }>();
  const newest = all.at(-1);
  const names = [...new Set([...home.contacts.map(({ name }) => name), ...all.map(({ to }) => to)])];
  // Messages that go out together show on the phone of whoever comes first.
  const latest = names.find((name) => all.some(({ to, at }) => to === name && at === newest?.at));
  const owner = (picked?.among === newest?.id && picked?.name) || latest || names[0] || "";
  const time = new Intl.DateTimeFormat(localeTag(), { timeStyle: "short", timeZone: home.time_zone });
  const thread = all.filter(({ to }) => to === owner);
  return (
    <section class="phone" aria-label={say("device.phone.title")}>
      <h2>{say("device.phone.of", { name: owner })}</h2>
      {names.length > 1 && (
        <div class="owners">
          {names.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === owner}
              onClick={() => pick({ name, among: newest?.id })}
            >
              {name}
              {all.some(({ to }) => to === name) && (
                <span class="count">{all.filter(({ to }) => to === name).length}</span>
              )}
            </button>
          ))}
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it */}
      <div class="thread" role="log" tabIndex={0} aria-label={say("device.phone.of", { name: owner })}>
        <div>
          {thread.map(({ id, channel, text, link, at }) => (
            <div key={id} class="message">
              <p class="stamp">
                {say(`device.phone.${channel}`)} · {time.format(new Date(at))}
              </p>
              <p class="bubble">
                {text}
                {link && (
                  <a href={link} target="_blank" rel="noreferrer">
                    {say("device.phone.open")}
                  </a>
                )}
              </p>
            </div>
          ))}
        </div>
        {!thread.length && (
          <p class="nothing">
            <MessageCircle />
            {say("device.phone.empty")}
          </p>
        )}
      </div>
    </section>
  );
}
