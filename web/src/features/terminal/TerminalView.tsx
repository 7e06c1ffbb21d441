import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import MessageSquarePlus from "lucide-solid/icons/message-square-plus";
import Speech from "lucide-solid/icons/speech";
import { createEffect, createSignal, on, onCleanup, onMount, Show } from "solid-js";
import { t } from "../../i18n";
import { asProblem, explain } from "../../protocol/problem";
import { appearance } from "../../state/appearance";
import { Button } from "../../ui/Button";
import { copyText } from "../../ui/clipboard";
import { keyLabel, matches } from "../../ui/keys";
import { systemDark, touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { stored } from "../../ui/stored";
import { toastProblem } from "../../ui/toast";
import { createLink } from "./link";
import { lookAt } from "./look";
import { TouchKeys, withControl } from "./TouchKeys";
import { scrollByTouch } from "./touchScroll";
import "@xterm/xterm/css/xterm.css";
import "./terminal.css";

type Props = { id: string; onSend: (text: string) => void; onClose: () => void };

/** The palette and the tabs stay in reach. Other keys are the shell's. */
const APP_KEYS = ["Mod+K", "Alt+[", "Alt+]"];
const LEAVE = "Shift+Escape";

const [reader, setReader] = stored("terminalReader", false);

function screenText({ buffer, rows }: Terminal): string {
  const lines = Array.from({ length: rows }, (_, row) => buffer.active.getLine(buffer.active.viewportY + row));
  return lines.map((line) => (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "")).join("");
}

function Shell(props: Props) {
  let host!: HTMLDivElement;
  let sendButton!: HTMLButtonElement;
  const terminal = new Terminal({ scrollback: 10_000, lineHeight: 1.15, minimumContrastRatio: 4.5 });
  const fit = new FitAddon();
  const [control, setControl] = createSignal(false);
  const link = createLink(props.id, terminal, (text) => {
    const key = control() ? withControl(text) : undefined;
    if (key !== undefined) setControl(false);
    return key ?? text;
  });
  const [selected, setSelected] = createSignal(false);
  /** Why there is no shell any more. */
  const [end, setEnd] = createSignal<string>();
  let wasShown = false;
  let mounted = true;

  terminal.loadAddon(fit);
  terminal.onSelectionChange(() => setSelected(terminal.hasSelection()));
  terminal.attachCustomKeyEventHandler((event) => {
    const copies = terminal.hasSelection() && ["Mod+C", "Mod+Shift+C"].some((keys) => matches(event, keys));
    if (!copies && !matches(event, LEAVE)) return !APP_KEYS.some((keys) => matches(event, keys));
    event.preventDefault();
    if (event.type !== "keydown") return false;
    if (copies) copyText(terminal.getSelection()).then(() => terminal.clearSelection(), toastProblem);
    else sendButton.focus();
    return false;
  });
  createEffect(() => {
    terminal.options = { screenReaderMode: reader(), disableStdin: end() !== undefined };
  });

  function start() {
    terminal.options = lookAt(host);
    terminal.open(host);
    scrollByTouch(host, terminal);
    fit.fit();
    // Another window may have given the shell its own size since.
    terminal.textarea?.addEventListener("focus", () => link.resize());
    link.follow().then(
      (code) => code === undefined || setEnd(t("terminal.ended", { code: String(code) })),
      (problem) => setEnd(asProblem(problem).code === "notFound" ? t("terminal.gone") : explain(problem)),
    );
  }

  /** A hidden tab has no size, so the output waits until there is one to lay it out in. */
  function layOut() {
    const shown = host.clientWidth > 0 && host.clientHeight > 0;
    if (shown && terminal.element) fit.fit();
    else if (shown) start();
    if (shown && !wasShown) terminal.focus();
    wasShown = shown;
  }

  function restyle() {
    if (!terminal.element) return;
    terminal.options = lookAt(host);
    layOut();
  }

  const sizes = new ResizeObserver(layOut);
  createEffect(on([appearance, systemDark], restyle, { defer: true }));
  onMount(async () => {
    // xterm measures a letter once, so the typeface must be there first. Without it, the next in line does.
    const family = getComputedStyle(document.documentElement).getPropertyValue("--font-mono");
    await document.fonts.load(`1em ${family}`).catch(() => {});
    if (!mounted) return;
    sizes.observe(host);
  });
  onCleanup(() => {
    mounted = false;
    sizes.disconnect();
    link.stop();
    terminal.dispose();
  });

  function toggleControl() {
    if (setControl((down) => !down)) terminal.focus();
  }

  function send() {
    const text = (selected() ? terminal.getSelection() : screenText(terminal)).replace(/^\n+/, "").trimEnd();
    terminal.clearSelection();
    if (text) props.onSend(text);
  }

  return (
    <section class="shell" aria-label={t("terminal.title")}>
      <div class="shell-screen" ref={host} />
      <Show when={end()}>
        {(why) => (
          <Notice level="info" text={why()}>
            <Button onClick={props.onClose}>{t("common.close")}</Button>
          </Notice>
        )}
      </Show>
      <div class="shell-bar">
        <Show when={touch()} fallback={<span class="truncate">{t("terminal.leave", { keys: keyLabel(LEAVE) })}</span>}>
          <TouchKeys terminal={terminal} control={control()} onControl={toggleControl} />
        </Show>
        <Button
          ref={sendButton}
          size="small"
          variant={selected() ? "primary" : "ghost"}
          icon={MessageSquarePlus}
          label={touch() ? t(selected() ? "terminal.send" : "terminal.sendScreen") : undefined}
          onClick={send}
        >
          {touch() || t(selected() ? "terminal.send" : "terminal.sendScreen")}
        </Button>
        <Button
          size="small"
          icon={Speech}
          label={t("terminal.reader")}
          aria-pressed={reader()}
          onClick={() => setReader((on) => !on)}
        />
      </div>
    </section>
  );
}

export function TerminalView(props: Props) {
  return (
    <Show when={props.id} keyed>
      {(id) => <Shell {...props} id={id} />}
    </Show>
  );
}
