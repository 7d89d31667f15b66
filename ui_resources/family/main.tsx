import "../shared/page.css";
import "../card/card.css";
import "./family.css";
import "../shared/preferences";
import { page, start } from "../shared/page";
import { Family } from "./Family";
import { read, token } from "./session";

await start(token, () => <Family />);
if (page.value.family) {
  void read();
  document.addEventListener("visibilitychange", () => document.hidden || read());
  addEventListener("online", () => read());
}
