import { expect, test } from "vitest";
import { use } from "../i18n";
import { formatCost, formatDate, formatDuration, formatTokens, withoutMarks } from "./format";

test("tokens", () => {
  expect([0, 999, 1234, 48_400, 999_600, 1_540_000, 2e9].map(formatTokens).join(" ")).toBe("0 999 1.2k 48k 1M 1.5M 2B");
});

test("cost", () => {
  expect([0, 0.0042, 0.005, 0.5, 30.3312].map(formatCost).join(" ")).toBe("$0.00 $0.0042 $0.005 $0.50 $30.33");
});

test("duration", () => {
  expect([40, 999.7, 1240, 59_700, 3_780_000].map(formatDuration).join(", ")).toBe("40ms, 1s, 1.2s, 1m 0s, 1h 3m");
});

test("all follow the locale", () => {
  use({ locale: "de" });
  const day = formatDate(Date.UTC(2027, 2, 1), { dateStyle: "medium", timeZone: "UTC" });
  expect([formatTokens(1234), formatCost(1030.5), formatDuration(1240), day].join(" | ")).toBe(
    "1,2k | 1.030,50\u00a0$ | 1,2s | 01.03.2027",
  );
  use({ locale: "en" });
});

test("a line without Markdown's marks", () => {
  expect(withoutMarks("## A **bold** `name` in **/*.ts | a | |:--|---| ```js 2 ** 3 ```")).toBe(
    "A bold name in **/*.ts | a |   2 ** 3 ",
  );
});
