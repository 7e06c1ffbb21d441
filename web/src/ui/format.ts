// Numbers and dates, as the language in use writes them.
import { locale, t } from "../i18n";

/** A formatter takes long to make, and a list needs the same one for each row. */
function kept<Options, Formatter>(Make: new (locale: string, options?: Options) => Formatter) {
  const made = new Map<string, Formatter>();
  return (options?: Options) => {
    const key = JSON.stringify([locale(), options]);
    const formatter = made.get(key) ?? new Make(locale(), options);
    made.set(key, formatter);
    return formatter;
  };
}

const numbers = kept<Intl.NumberFormatOptions, Intl.NumberFormat>(Intl.NumberFormat);
const dates = kept<Intl.DateTimeFormatOptions, Intl.DateTimeFormat>(Intl.DateTimeFormat);

export const formatNumber = (value: number, options?: Intl.NumberFormatOptions) => numbers(options).format(value);

export const formatDate = (
  time: number,
  options: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" },
) => (Number.isNaN(new Date(time).getTime()) ? "" : dates(options).format(time));

/** 950, 1.2k, 48k, 1.5M, 2B */
export function formatTokens(count: number): string {
  // The first formatter takes longer than all the first screen, where these are whole numbers.
  if (count < 1000) return String(count);
  const [value, unit] =
    count < 999_500 ? [count / 1e3, "k"] : count < 999_500_000 ? [count / 1e6, "M"] : [count / 1e9, "B"];
  const tenths = Math.round(value * 10);
  return `${value < 10 && tenths % 10 ? formatNumber(tenths / 10) : Math.round(value)}${unit}`;
}

/** $30.33, and $0.0042 for what would round to nothing */
export function formatCost(dollars: number): string {
  const maximumFractionDigits = dollars < 0.01 ? 4 : 2;
  return formatNumber(dollars, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    minimumFractionDigits: 2,
    maximumFractionDigits,
  });
}

/** 40ms, 1.2s, 2m 5s, 1h 3m */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return t("duration.ms", { ms: Math.round(ms) });
  const seconds = ms < 10_000 ? Math.round(ms / 100) / 10 : Math.round(ms / 1000);
  if (seconds < 60) return t("duration.seconds", { seconds });
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return t("duration.minutes", { minutes, seconds: seconds % 60 });
  return t("duration.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

export function formatBytes(bytes: number): string {
  const [value, unit] = bytes < 1e6 ? [Math.ceil(bytes / 1e3), "kilobyte"] : [bytes / 1e6, "megabyte"];
  return formatNumber(value, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** The time of day for today, and otherwise the date. */
export function formatTime(time: number): string {
  const today = new Date(time).toDateString() === new Date().toDateString();
  return formatDate(time, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** For a line out of an answer, which is too short to be drawn as Markdown. */
export const withoutMarks = (markdown: string) =>
  markdown.replace(/^#+ |```\w*|`|\|(?: ?:?-+:? ?\|)+|\*\*(\w[^*]*)\*\*/g, "$1");
