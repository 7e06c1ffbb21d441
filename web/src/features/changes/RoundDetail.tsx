import Redo2 from "lucide-solid/icons/redo-2";
import Undo2 from "lucide-solid/icons/undo-2";
import { createSignal, Match, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import type { Round } from "../../protocol/generated";
import { setShown } from "../../state/changes";
import { SessionLink } from "../../state/SessionLink";
import { Button } from "../../ui/Button";
import { formatDate } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Detail, Reviewable } from "./Detail";
import type { RoundsLoad } from "./live";
import { RoundBadges, roundTitle, type TitleOf } from "./RoundList";
import { undoRound } from "./undo";

const MOST_NAMES = 8;

function names(paths: string[]): string {
  const listed = paths.slice(0, MOST_NAMES).join(", ");
  return paths.length > MOST_NAMES ? t("changes.andMore", { listed, count: paths.length - MOST_NAMES }) : listed;
}

type Props = { workspace: string; round: Round; rounds: RoundsLoad; goTo?: { path?: string }; titleOf: TitleOf };

function UndoButton(props: Props) {
  const { workspace, round, rounds } = props;
  const [busy, setBusy] = createSignal(false);
  /** Taking back an undo is a redo, and taking back a redo is an undo again. */
  const isUndo = (one: Round | undefined): boolean => Boolean(one?.undoes[0]) && !isUndo(rounds.find(one?.undoes[0]));
  const undoneBy = () => rounds.list().find(({ undoes, undone }) => !undone && undoes.includes(round.id));
  const target = () => (round.undone ? undoneBy() : round);

  async function run(one: Round) {
    if (busy()) return;
    setBusy(true);
    await undoRound(workspace, one.id, isUndo(one));
    await rounds.reload();
    setBusy(false);
  }

  return (
    <Switch>
      {/* Its redo would bring back more than this round, so that is asked for where all of it shows. */}
      <Match when={round.undone && undoneBy()?.undoes.length !== 1 && undoneBy()}>
        {(later) => (
          <Button onClick={() => setShown(workspace, { round: later().id })}>{t("changes.showRewind")}</Button>
        )}
      </Match>
      <Match when={round.files.length > 0 && target()}>
        {(one) => (
          <Button icon={isUndo(one()) ? Redo2 : Undo2} aria-busy={busy()} onClick={() => run(one())}>
            {t(isUndo(one()) ? "changes.redo" : "changes.undo")}
          </Button>
        )}
      </Match>
    </Switch>
  );
}

export function RoundDetail(props: Props) {
  const { workspace, round } = props;
  const session = () => (round.session && props.titleOf(round.session)) || t("changes.itsSession");
  const about = (
    <>
      <span>{formatDate(round.time)}</span>
      <Show when={round.session}>
        {(id) => (
          <SessionLink id={id()} title={session()} covered>
            {session() === round.title ? t("changes.itsSession") : session()}
          </SessionLink>
        )}
      </Show>
      <RoundBadges round={round} />
    </>
  );
  return (
    <Detail workspace={workspace} title={roundTitle(round)} about={about} actions={<UndoButton {...props} />}>
      <Show when={round.shared.length > 0}>
        <Notice level="warning" text={t("changes.shared", { paths: names(round.shared) })} />
      </Show>
      <Show when={round.leftOut.length > 0}>
        <Notice level="info" text={t("changes.leftOut", { paths: names(round.leftOut) })} />
      </Show>
      <Reviewable
        workspace={workspace}
        diff={round}
        goTo={props.goTo}
        empty={t(round.kind === "baseline" ? "changes.baselineHint" : "changes.noneKept")}
      />
    </Detail>
  );
}
