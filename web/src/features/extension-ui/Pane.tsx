// An extension's terminal component. The hub has its lines, so any device can show it and press its keys.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import ArrowDown from "lucide-solid/icons/arrow-down";
import ArrowLeft from "lucide-solid/icons/arrow-left";
import ArrowRight from "lucide-solid/icons/arrow-right";
import ArrowUp from "lucide-solid/icons/arrow-up";
import { createEffect, createSignal, on, onCleanup, onMount, Show } from "solid-js";
import { mayTakeFocus } from "../../host";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Snapshot } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { appearance } from "../../state/appearance";
import { Button } from "../../ui/Button";
import { keyLabel, matches } from "../../ui/keys";
import { systemDark, touch } from "../../ui/media";
import { toastProblem } from "../../ui/toast";
import { lookAt } from "../terminal/look";
import "../../i18n/later";
import "@xterm/xterm/css/xterm.css";
import "./pane.css";

const LEAVE = "Shift+Escape";
/** No cursor, no wrapping, and a paste is marked as one. */
const MODES = "\x1b[?25l\x1b[?7l\x1b[?2004h";

export default function Pane(props: { view: Snapshot; dialog: string }) {
  let host!: HTMLDivElement;
  const terminal = new Terminal({ rows: 1, scrollback: 0, minimumContrastRatio: 4.5, screenReaderMode: !touch() });
  const fit = new FitAddon();
  const [isOpen, setOpen] = createSignal(false);
  const screen = () => props.view.extensionUi.screens.find(({ id }) => id === props.dialog);

  function send(input: { key?: string; columns?: number }) {
    call("dialog.input", { session: props.view.id, dialog: props.dialog, ...input }).catch((problem) => {
      if (asProblem(problem).code !== "notFound") toastProblem(problem);
    });
  }
  let width = 0;
  /** The device that was used last has it drawn for its own width. */
  function claim() {
    width = host.clientWidth;
    const columns = fit.proposeDimensions()?.cols;
    if (width > 0 && columns && columns !== screen()?.columns) send({ columns });
  }

  function press(key: string) {
    claim();
    send({ key });
  }
  const leave = () => host.closest<HTMLElement>(".card")?.focus({ preventScroll: true });

  terminal.loadAddon(fit);
  terminal.onData(press);
  terminal.attachCustomWheelEventHandler(() => false);
  terminal.attachCustomKeyEventHandler((event) => {
    if (matches(event, LEAVE)) leave();
    return ![LEAVE, "Mod+K", "Mod+V"].some((keys) => matches(event, keys));
  });
  createEffect(() => {
    const { columns, lines } = screen() ?? {};
    if (!isOpen() || !columns || !lines) return;
    terminal.resize(columns, Math.max(1, lines.length));
    terminal.write(lines.map((line, row) => `\x1b[${row + 1}H\x1b[0m\x1b[2K${line}`).join("") || "\x1b[2J");
  });

  const restyle = () => {
    terminal.options = lookAt(host);
  };
  const sizes = new ResizeObserver(() => host.clientWidth !== width && claim());
  createEffect(on([appearance, systemDark], restyle, { defer: true }));
  let mounted = true;
  onMount(async () => {
    // xterm measures a letter once, so the typeface must be there first.
    const family = getComputedStyle(document.documentElement).getPropertyValue("--font-mono");
    await document.fonts.load(`1em ${family}`).catch(() => {});
    if (!mounted) return;
    restyle();
    terminal.open(host);
    terminal.write(MODES);
    terminal.textarea?.setAttribute("aria-label", t("extensionUi.pane"));
    terminal.textarea?.addEventListener("focus", claim);
    setOpen(true);
    sizes.observe(host);
    // It takes the keys unless they are going into a message or something else.
    const isFree = document.activeElement?.matches("body, .card, #message:placeholder-shown");
    if (!touch() && mayTakeFocus() && isFree) terminal.focus();
  });
  onCleanup(() => {
    mounted = false;
    sizes.disconnect();
    // The card gives the focus back to where it came from.
    if (host.contains(document.activeElement)) leave();
    terminal.dispose();
  });

  const key = (key: string) => ({
    size: "small" as const,
    variant: "secondary" as const,
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick: () => press(key),
  });
  return (
    <>
      <div class="extension-pane">
        <div ref={host} />
      </div>
      <Show when={touch()} fallback={<p>{t("extensionUi.leave", { keys: keyLabel(LEAVE) })}</p>}>
        <div class="extension-keys">
          <Button {...key("\x1b")}>{t("terminal.key.escape")}</Button>
          <Button {...key("\t")}>{t("terminal.key.tab")}</Button>
          <Button {...key("\x1b[D")} icon={ArrowLeft} label={t("extensionUi.key.left")} />
          <Button {...key("\x1b[A")} icon={ArrowUp} label={t("terminal.key.up")} />
          <Button {...key("\x1b[B")} icon={ArrowDown} label={t("terminal.key.down")} />
          <Button {...key("\x1b[C")} icon={ArrowRight} label={t("extensionUi.key.right")} />
          <Button {...key("\r")}>{t("extensionUi.key.enter")}</Button>
        </div>
      </Show>
    </>
  );
}
