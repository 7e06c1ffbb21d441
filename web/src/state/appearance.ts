import { t } from "../i18n";
import { systemDark } from "../ui/media";
import { stored } from "../ui/stored";

export const themes = ["system", "light", "dark"] as const;
/** In percent of the browser's own text size. */
export const sizes = [80, 90, 100, 110, 125];

/** A font is the name of one that is installed, or empty for Piazza's own. */
type Appearance = { theme: (typeof themes)[number]; size: number; sans: string; mono: string };

/** public/early.js reads its theme before the first paint. */
const [appearance, update] = stored<Appearance>("appearance", { theme: "system", size: 100, sans: "", mono: "" });

export { appearance };

export const setAppearance = (change: Partial<Appearance>) => update((old) => ({ ...old, ...change }));

const GENERIC = /^(system-ui|serif|sans-serif|monospace|ui-(serif|sans-serif|monospace|rounded))$/;

/** A font's name as CSS takes it. */
export const family = (name: string) => (GENERIC.test(name) ? name : `"${CSS.escape(name)}"`);

export function applyAppearance() {
  const { dataset, style } = document.documentElement;
  dataset.theme = appearance().theme;
  style.fontSize = `${appearance().size}%`;
  for (const kind of ["sans", "mono"] as const) {
    const name = appearance()[kind];
    style.setProperty(`--font-${kind}`, name ? `${family(name)}, var(--own-${kind})` : null);
  }
}

export const isDark = () => (appearance().theme === "system" ? systemDark() : appearance().theme === "dark");

/** Takes the named theme, or else the opposite of the one that shows. */
export function switchTheme(typed = "") {
  const named = themes.find((theme) => theme === typed.toLowerCase());
  if (typed && !named) throw new Error(t("common.noChoice", { typed, choices: themes.join(t("common.comma")) }));
  setAppearance({ theme: named ?? (isDark() ? "light" : "dark") });
}
