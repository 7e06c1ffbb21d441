import { createEffect, createMemo, Match, on, Show, Switch } from "solid-js";
import type { Shown } from "../../host";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { DiffSource } from "../../protocol/generated";
import { shownIn } from "../../state/changes";
import { liveSession } from "../../state/hub";
import { findTab } from "../../state/tabs";
import { createLoad, Loaded } from "../../ui/Loaded";
import { ReviewFoot } from "../comments/ReviewFoot";
import { reviewOf } from "../comments/review";
import { Detail, SourceDetail } from "./Detail";
import { createRounds } from "./live";
import { RoundDetail } from "./RoundDetail";
import { RoundList } from "./RoundList";
import { inGit, WorkingTree } from "./WorkingTree";
import "../../i18n/later";
import "./changes.css";
import "./commit.css";

const roundOf = (shown: Shown | undefined) => (shown && "round" in shown ? shown : undefined);

/** A workspace's rounds, beside the diff of what is chosen among them. A narrow pane shows one of the two. */
export default function Changes(props: { workspace: string }) {
  const { workspace } = props;
  const chosen = createMemo(() => shownIn(workspace));
  const wanted = () => roundOf(chosen())?.round;
  const rounds = createRounds(workspace, wanted);
  createEffect(on(wanted, (id) => id && !rounds.find(id) && rounds.reload(), { defer: true }));

  // The list is of use without these three.
  const git = createLoad(() => call("git.list", { workspace }));
  const worktrees = createLoad(() => call("worktree.list", {}));
  const sessions = createLoad(() => call("session.list", { workspace, limit: 200 }));
  const hasGit = () => Boolean(git.value()?.repositories.length);
  const titleOf = (id: string) =>
    (liveSession(id) ?? findTab(id) ?? sessions.value()?.sessions.find((one) => one.id === id))?.title;

  // Decided once, so that a new round does not replace the diff that is being read.
  const initial = createMemo((old: Shown | undefined): Shown | undefined => {
    const newest = rounds.list().find(({ files }) => files.length > 0);
    if (old && (!roundOf(old) || rounds.find(roundOf(old)?.round))) return old;
    if (newest) return { round: newest.id };
    return rounds.value() && hasGit() ? { type: "working" } : undefined;
  });
  const shown = () => chosen() ?? initial();
  const source = (): DiffSource | undefined => {
    const now = shown();
    return now && "type" in now ? now : undefined;
  };
  const sourceTitle = (now: DiffSource) =>
    now.type === "session" ? titleOf(now.session) || t("changes.session") : t("changes.worktree");

  return (
    <div
      class="changes"
      data-chosen={chosen() ? "" : undefined}
      data-writing={reviewOf(workspace).read().writing ? "" : undefined}
    >
      <div class="changes-columns">
        <RoundList
          workspace={workspace}
          rounds={rounds}
          shown={shown()}
          git={hasGit()}
          worktree={Boolean(worktrees.value()?.worktrees.some((one) => one.workspace === workspace))}
          titleOf={titleOf}
        />
        <Switch
          fallback={
            <Detail workspace={workspace} title={t("frame.changes")}>
              <Loaded load={rounds}>
                {(loaded) => (
                  <Show when={loaded().sought === wanted()}>
                    <p class="blank">{t(wanted() ? "changes.gone" : "changes.start")}</p>
                  </Show>
                )}
              </Loaded>
            </Detail>
          }
        >
          <Match when={rounds.find(roundOf(shown())?.round)} keyed>
            {(round) => (
              <RoundDetail
                workspace={workspace}
                round={round}
                rounds={rounds}
                goTo={roundOf(shown())}
                titleOf={titleOf}
              />
            )}
          </Match>
          <Match when={inGit(source())}>{(type) => <WorkingTree workspace={workspace} type={type()} />}</Match>
          <Match when={source()} keyed>
            {(now) => <SourceDetail workspace={workspace} source={now} title={sourceTitle(now)} />}
          </Match>
        </Switch>
      </div>
      <ReviewFoot workspace={workspace} />
    </div>
  );
}
