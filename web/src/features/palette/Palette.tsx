import Ellipsis from "lucide-solid/icons/ellipsis";
import MessageSquare from "lucide-solid/icons/message-square";
import { createEffect, createMemo, createSignal } from "solid-js";
import { t, table } from "../../i18n";
import type { SessionSummary } from "../../protocol/generated";
import { type Action, allActions } from "../../state/actions";
import { closeOverlay, closing } from "../../state/overlay";
import { createSessionList } from "../../state/sessionList";
import { placeOf } from "../../state/workspaces";
import { age } from "../../ui/age";
import { withoutMarks } from "../../ui/format";
import { keyLabel } from "../../ui/keys";
import type { Choice } from "../../ui/Listbox";
import { narrow } from "../../ui/media";
import { Picker, search } from "../../ui/Picker";
import { createFileChoices } from "../explorer/find";
import { openHit, snippet } from "../search/hits";
import type words from "./words";

/** How many files show below the actions and the sessions. */
const FEW = 5;

function sessionChoice(session: SessionSummary): Choice {
  const { title, state, hit, archived } = session;
  const place = placeOf(session);
  return {
    group: t("frame.sessions"),
    icon: MessageSquare,
    label: title || t("frame.untitled"),
    detail: archived ? t("search.archived", { place }) : place,
    aside: state === "idle" ? age(session.updatedAt) : t(`state.${state}`),
    note: hit && snippet(hit.snippet.map(withoutMarks)),
    pick: closing(() => openHit(session)),
  };
}

const wording = {
  all: ["action.palette", "palette.search"],
  places: ["action.goTo", "palette.searchPlaces"],
  sessions: ["action.resume", "palette.searchSessions"],
} as const;

const hasWords = (key: string): key is keyof typeof words => key in table;

/** What people may call an action, besides its title. */
function otherWords({ name, commands = [] }: (typeof allActions)[number]) {
  const key = `palette.also.${name}`;
  return [...commands, hasWords(key) ? t(key) : ""].join(" ");
}

/** `places` are files and sessions. */
export function Palette(props: { scope?: "places" | "sessions"; query?: string }) {
  const [query, setQuery] = createSignal(props.query ?? "");
  const list = createSessionList(() => ({ query: query().trim() || undefined }), { first: 30, still: true });
  const files = createFileChoices(() => (props.scope === "sessions" ? "" : query().trim()));
  const [label, placeholder] = wording[props.scope ?? "all"];
  const current = () => list.current() && files.current();

  // Fixed when the palette opens, so that no other action moves under the pointer or the highlight.
  const offered = allActions.filter((action) => !props.scope && action.enabled?.() !== false);
  const isNamed = ({ commands }: Action) => Number(commands?.includes(query().trim().replace(/^\//, "")) ?? false);
  const actions = createMemo(() =>
    search(
      offered
        .toSorted((a, b) => isNamed(b) - isNamed(a))
        .map((action) => ({
          group: t("palette.actions"),
          label: action.title(),
          detail: action.commands && `/${action.commands[0]}`,
          also: otherWords(action),
          aside: action.keys && !narrow() ? keyLabel(action.keys) : undefined,
          pick: closing(() => action.enabled?.() !== false && action.run()),
        })),
      query(),
    ),
  );
  const sessions = createMemo((): Choice[] => {
    const { sessions = [], next, total = 0 } = list.page() ?? {};
    const more = {
      group: t("frame.sessions"),
      icon: Ellipsis,
      label: t("search.more"),
      aside: t("search.count", { shown: sessions.length, total }),
      pick: list.loadMore,
    };
    return [...sessions.map(sessionChoice), ...(next ? [more] : [])];
  });

  // They wait for the sessions, which would push them from under the highlight.
  const fewFiles = createMemo((old: Choice[]) => (current() ? files.choices().slice(0, FEW) : old), []);
  const found = () => (props.scope === "places" ? [...files.choices(), ...sessions()] : [...sessions(), ...fewFiles()]);
  /** The found rows that no reply under way can replace or move. */
  function settled() {
    if (current()) return found();
    if (props.scope === "places") return files.current() ? files.choices() : [];
    return list.current() ? sessions() : [];
  }

  // An Enter that is quicker than the search is meant for what that finds.
  const [entered, setEntered] = createSignal(false);
  createEffect(() => {
    if (!entered() || !(current() || settled()[0])) return;
    setEntered(false);
    queueMicrotask(() => found()[0]?.pick());
  });
  function onKeyDown(event: KeyboardEvent, active: Choice | undefined) {
    const stays = [...actions(), ...settled()].some((one) => one === active);
    const early = event.key === "Enter" && !current() && !stays;
    if (setEntered(early)) event.preventDefault();
  }

  const loading = () => !current() && actions().length + found().length === 0;
  const footer = () => (list.page()?.indexing ? t("search.indexing") : props.scope && t("search.hint"));
  return (
    <Picker
      typed
      label={t(label)}
      placeholder={t(placeholder)}
      query={query()}
      onQuery={setQuery}
      choices={[...actions(), ...found()]}
      status={list.failure() ?? files.failure() ?? (loading() ? t("common.loading") : undefined)}
      footer={footer()}
      onKeyDown={onKeyDown}
      onClose={closeOverlay}
    />
  );
}
