import Ellipsis from "lucide-solid/icons/ellipsis";
import MessageSquare from "lucide-solid/icons/message-square";
import { createEffect, createMemo, createSignal } from "solid-js";
import { t } from "../../i18n";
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

/** What people may call an action, besides its title. */
function otherWords({ name, commands = [] }: (typeof allActions)[number]) {
  const known = (["rewind", "tree", "changes", "files", "login", "settings"] as const).find((one) => one === name);
  return [...commands, known ? t(`palette.also.${known}`) : ""].join(" ");
}

/** `places` are files and sessions. */
export function Palette(props: { scope?: "places" | "sessions"; query?: string }) {
  const [query, setQuery] = createSignal(props.query ?? "");
  const list = createSessionList(() => ({ query: query().trim() || undefined }), { first: 30, still: true });
  const files = createFileChoices(() => (props.scope === "places" ? query().trim() : ""));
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

  // An Enter that is quicker than the search is meant for what that finds.
  const [entered, setEntered] = createSignal(false);
  createEffect(() => {
    if (!entered() || !current()) return;
    setEntered(false);
    queueMicrotask(() => (files.choices()[0] ?? sessions()[0])?.pick());
  });
  function onKeyDown(event: KeyboardEvent, active: Choice | undefined) {
    const settled = [...actions(), ...(files.current() ? files.choices() : [])].some((one) => one === active);
    const early = event.key === "Enter" && !current() && !settled;
    if (setEntered(early)) event.preventDefault();
  }

  const loading = () => !current() && actions().length + files.choices().length + sessions().length === 0;
  const footer = () => (list.page()?.indexing ? t("search.indexing") : props.scope && t("search.hint"));
  return (
    <Picker
      typed
      label={t(label)}
      placeholder={t(placeholder)}
      query={query()}
      onQuery={setQuery}
      choices={[...actions(), ...files.choices(), ...sessions()]}
      status={list.failure() ?? files.failure() ?? (loading() ? t("common.loading") : undefined)}
      footer={footer()}
      onKeyDown={onKeyDown}
      onClose={closeOverlay}
    />
  );
}
