import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import X from "lucide-solid/icons/x";
import { createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { t } from "../../i18n";
import { insist } from "../../protocol/connection";
import type { Hits } from "../../protocol/generated";
import type { SessionStore } from "../../state/session/store";
import { Button } from "../../ui/Button";
import { isComposing } from "../../ui/keys";
import { literal } from "../../ui/literal";
import { touch } from "../../ui/media";
import { toastProblem } from "../../ui/toast";
import "./search.css";

const TYPING_MS = 150;

/** Starts at the newest match, so Enter goes back in time. */
export default function FindBar(props: { session: SessionStore }) {
  const { view, reader } = props.session;
  let input!: HTMLInputElement;
  const [query, setQuery] = createSignal("");
  const [found, setFound] = createSignal<Hits & { query: string }>();
  const [item, setItem] = createSignal<string>();
  const count = () => found()?.hits.length ?? 0;
  const index = () => found()?.hits.findIndex((hit) => hit.item === item()) ?? -1;
  const [failed, setFailed] = createSignal(false);
  let latest = 0;
  onCleanup(() => latest++);

  function show(at: number) {
    const hit = found()?.hits.at(at % count());
    setItem(hit?.item);
    if (hit) reader.go({ item: hit.item, words: [found()?.query ?? ""] }).catch(toastProblem);
    else reader.unmark();
  }
  const step = (by: 1 | -1) => show(index() < 0 ? -1 : index() + by);

  async function search() {
    const [turn, asked] = [++latest, query()];
    const hits = asked.trim() ? await insist("session.find", { session: view.id, query: asked }) : undefined;
    if (turn !== latest) return;
    const same = asked === found()?.query;
    setFound(hits && { ...hits, query: asked });
    // A longer query stays at its match for as long as that holds.
    if (!same) show(index());
  }

  function fail(problem: unknown) {
    setFailed(true);
    toastProblem(problem);
  }

  // A run that ends, or another branch, brings other matches.
  const settled = createMemo((last?: string) => (view.state === "running" ? last : view.items.at(-1)?.id));
  createEffect(
    on([query, settled], () => {
      setFailed(false);
      const timer = setTimeout(() => search().catch(fail), TYPING_MS);
      onCleanup(() => clearTimeout(timer));
    }),
  );
  createEffect(
    on(reader.finding, (asked) => {
      if (asked?.query) setQuery(asked.query);
      queueMicrotask(() => {
        input.focus();
        input.select();
      });
    }),
  );

  function close() {
    reader.unmark();
    reader.setFinding();
    if (!touch()) document.getElementById("message")?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    else if (event.key === "ArrowUp" || event.key === "ArrowDown") step(event.key === "ArrowUp" ? -1 : 1);
    else if (event.key === "Enter" && event.target === input) step(event.shiftKey ? 1 : -1);
    else return;
    event.preventDefault();
  }

  function position(): string {
    if (!query().trim()) return "";
    if (found()?.query !== query()) return t(failed() ? "find.failed" : "find.searching");
    if (count() === 0) return t("common.noMatches");
    return t("find.position", { index: index() + 1, count: `${count()}${found()?.more ? "+" : ""}` });
  }

  return (
    <search class="find" onKeyDown={onKeyDown}>
      <input
        ref={input}
        type="text"
        aria-label={t("action.find")}
        placeholder={t("action.find")}
        {...literal}
        value={query()}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <span role="status" title={found()?.more ? t("find.more") : undefined}>
        {position()}
      </span>
      <Button icon={ChevronUp} label={t("find.previous")} disabled={count() === 0} onClick={() => step(-1)} />
      <Button icon={ChevronDown} label={t("find.next")} disabled={count() === 0} onClick={() => step(1)} />
      <Button icon={X} label={t("find.close")} onClick={close} />
    </search>
  );
}
