import { t } from "../../i18n";

/** Pi's thinking levels. */
export const LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type Level = (typeof LEVELS)[number];

/** One that Piazza does not know keeps Pi's name. */
export function levelName(level: string): string {
  const known = LEVELS.find((one) => one === level);
  return known ? t(`models.level.${known}`) : level;
}
