import { createSignal } from "solid-js";
import { t } from "../i18n";
import { formatDate } from "./format";

const [now, setNow] = createSignal(Date.now());
setInterval(() => setNow(Date.now()), 30_000);

export function age(time: number): string {
  const minutes = Math.floor((now() - time) / 60_000);
  if (minutes < 1) return t("age.now");
  if (minutes < 60) return t("age.minutes", { count: minutes });
  if (minutes < 24 * 60) return t("age.hours", { count: Math.floor(minutes / 60) });
  if (minutes < 30 * 24 * 60) return t("age.days", { count: Math.floor(minutes / 60 / 24) });
  const isThisYear = new Date(time).getFullYear() === new Date(now()).getFullYear();
  return formatDate(time, { month: "short", [isThisYear ? "day" : "year"]: "numeric" });
}
