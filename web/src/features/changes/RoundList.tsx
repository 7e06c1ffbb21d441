import Eraser from "lucide-solid/icons/eraser";
import Flag from "lucide-solid/icons/flag";
import FolderGit2 from "lucide-solid/icons/folder-git-2";
import GitBranch from "lucide-solid/icons/git-branch";
import MessageSquare from "lucide-solid/icons/message-square";
import Sparkles from "lucide-solid/icons/sparkles";
import Undo2 from "lucide-solid/icons/undo-2";
import User from "lucide-solid/icons/user";
import { type Component, createSignal, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Shown } from "../../host";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { DiffSource, Round } from "../../protocol/generated";
import { setShown } from "../../state/changes";
import { sessionId } from "../../state/navigation";
import { Ask } from "../../ui/Ask";
import { age } from "../../ui/age";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Counts, sumLines } from "../diff/Counts";
import { fileCount } from "../diff/DiffBar";
import type { RoundsLoad } from "./live";
import { inGit } from "./WorkingTree";

export type TitleOf = (session: string) => string | undefined;

const icons = { baseline: Flag, user: User, agent: Sparkles, rewind: Undo2 };

export const roundTitle = ({ kind, title }: Round) =>
  kind === "baseline" || kind === "user" || !title ? t(`changes.title.${kind}`) : title;

export function RoundBadges(props: { round: Round }) {
  const { round } = props;
  return (
    <>
      <Show when={round.outcome !== "finished" && round.outcome}>
        {(outcome) => (
          <span class="badge" data-tone={outcome() === "failed" ? "danger" : "warning"}>
            {t(`changes.outcome.${outcome()}`)}
          </span>
        )}
      </Show>
      <Show when={round.undone}>
        <span class="badge">{t("changes.undone")}</span>
      </Show>
    </>
  );
}

function RoundRow(props: { round: Round; current: boolean; titleOf: TitleOf; onClick: () => void }) {
  const { round } = props;
  const session = () => (round.session ? props.titleOf(round.session) : undefined);
  const about = () => [
    round.kind === "agent" ? t("changes.pi") : round.kind !== "baseline" && t("changes.you"),
    round.files.length > 0 && fileCount(round.files.length),
    round.shared.length > 0 && t("changes.sharedCount", { count: round.shared.length }),
    round.leftOut.length > 0 && t("changes.leftOutCount", { count: round.leftOut.length }),
    session() !== round.title && session(),
  ];
  return (
    <li data-kind={round.kind} data-undone={round.undone || undefined}>
      <button type="button" aria-current={props.current || undefined} onClick={props.onClick}>
        <span class="round-mark">
          <Dynamic component={icons[round.kind]} />
        </span>
        <span class="round-line">
          <strong class="truncate" title={roundTitle(round)}>
            {roundTitle(round)}
          </strong>
          <time dateTime={new Date(round.time).toISOString()}>{age(round.time)}</time>
        </span>
        <span class="round-line">
          <span class="truncate">{about().filter(Boolean).join(" · ")}</span>
          <RoundBadges round={round} />
          <Counts {...sumLines(round.files)} />
        </span>
      </button>
    </li>
  );
}

type Props = {
  workspace: string;
  rounds: RoundsLoad;
  shown: Shown | undefined;
  git: boolean;
  worktree: boolean;
  titleOf: TitleOf;
};

export function RoundList(props: Props) {
  const { workspace, rounds } = props;
  const [pruning, setPruning] = createSignal(false);
  const source = () => (props.shown && "type" in props.shown ? props.shown : undefined);
  const prune = (keep: string) => call("round.prune", { workspace, keep: Number(keep) }).then(rounds.reload);

  function Source(own: { source: DiffSource; icon: Component; label: string }) {
    const current = () =>
      inGit(own.source) ? Boolean(inGit(source())) : JSON.stringify(own.source) === JSON.stringify(source());
    return (
      <button
        type="button"
        class="changes-source"
        aria-current={current() || undefined}
        onClick={() => setShown(workspace, own.source)}
      >
        <Dynamic component={own.icon} />
        {own.label}
      </button>
    );
  }

  return (
    <nav class="changes-list" aria-label={t("frame.changes")}>
      <Show when={props.git}>
        <Source source={{ type: "working" }} icon={FolderGit2} label={t("changes.working")} />
      </Show>
      <Show when={props.worktree}>
        <Source source={{ type: "worktree" }} icon={GitBranch} label={t("changes.worktree")} />
      </Show>
      <Show when={sessionId()}>
        {(id) => (
          <Source source={{ type: "session", session: id() }} icon={MessageSquare} label={t("changes.thisSession")} />
        )}
      </Show>
      <div class="changes-heading">
        <h2>{t("changes.rounds")}</h2>
        <Show when={rounds.list().length > 1}>
          <Button size="small" icon={Eraser} label={t("changes.prune")} onClick={() => setPruning(true)} />
        </Show>
      </div>
      <Loaded load={rounds}>
        {(loaded) => (
          <>
            <For each={loaded().notes}>{(note) => <p class="changes-note">{note}</p>}</For>
            <Show when={loaded().rounds.length + loaded().notes.length === 0}>
              <p class="changes-note">{t("changes.noRounds")}</p>
            </Show>
            <ul class="rounds" aria-label={t("changes.rounds")}>
              <For each={loaded().rounds}>
                {(round) => (
                  <RoundRow
                    round={round}
                    current={Boolean(props.shown && "round" in props.shown && props.shown.round === round.id)}
                    titleOf={props.titleOf}
                    onClick={() => setShown(workspace, { round: round.id })}
                  />
                )}
              </For>
            </ul>
            <Show when={loaded().earlier}>
              <Button variant="ghost" onClick={rounds.earlier}>
                {t("changes.earlier")}
              </Button>
            </Show>
          </>
        )}
      </Loaded>
      <Show when={pruning()}>
        <Ask
          title={t("changes.prune")}
          text={t("changes.pruneText")}
          label={t("changes.pruneKeep")}
          value={String(Math.ceil(rounds.list().length / 2))}
          field={{ type: "number", min: 1, max: 1_000_000, required: true }}
          verb={t("changes.pruneVerb")}
          save={prune}
          onClose={() => setPruning(false)}
        />
      </Show>
    </nav>
  );
}
