import GitFork from "lucide-solid/icons/git-fork";
import Pencil from "lucide-solid/icons/pencil";
import Tag from "lucide-solid/icons/tag";
import { createSignal, Match, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Node } from "../../protocol/generated";
import { closeOverlay, closing } from "../../state/overlay";
import type { SessionStore } from "../../state/session/store";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { fork, isRunning, move, withdraw } from "../rewind/branch";
import { isHere, TreeList } from "./TreeList";
import { createTreeRows } from "./treeRows";
import "../../i18n/later";
import "./branches.css";

type Props = {
  session: SessionStore;
  /** An item of another branch that was looked for. */
  around?: string;
  /** Makes forking what Enter does. */
  fork?: boolean;
};

export function Tree(props: Props) {
  const { session, around } = props;
  const { id } = session.view;
  const rows = createTreeRows(id);
  const [selected, setSelected] = createSignal<number>();
  const [summarize, setSummarize] = createSignal(false);
  const [labelling, setLabelling] = createSignal<Node>();
  const node = () => rows.at(selected() ?? -1);
  const start = () => rows.read({ around: node()?.id ?? around }).then(setSelected);
  void start();

  /** The dialog is gone by the time that `act` runs. */
  function acting(act: (item: string, summarize: boolean) => unknown) {
    return () => {
      const [item, summed] = [node()?.id, summarize()];
      if (item) closing(() => act(item, summed))();
    };
  }
  const show = acting((item) => session.reader.go({ item }));
  const edit = acting((item, summarize) => withdraw(session, item, summarize));
  const goOn = acting((item, summarize) => move(session, { item, summarize }));
  const forkHere = acting((item) => fork(id, item));

  function movable() {
    const chosen = node();
    return Boolean(chosen && !isHere(chosen)) && !isRunning(session);
  }
  function onEnter() {
    if (props.fork) forkHere();
    else if (movable()) goOn();
    else if (node()?.depth === 0) show();
  }

  async function label(item: string, label: string) {
    await call("session.label", { session: id, item, label });
    await start();
  }

  function hint() {
    if (props.fork) return t("tree.forkHint");
    if (isRunning(session)) return t("tree.running");
    return t(around ? "tree.elsewhere" : "tree.hint");
  }

  return (
    <Form title={t(props.fork ? "action.fork" : "tree.title")} class="tree" onClose={closeOverlay}>
      <p class="form-hint">{hint()}</p>
      <Switch fallback={<p class="rows-empty slow">{t("common.loading")}</p>}>
        <Match when={rows.failure()}>
          {(failure) => (
            <Notice level="error" text={failure()}>
              <Button onClick={start}>{t("common.retry")}</Button>
            </Notice>
          )}
        </Match>
        <Match when={rows.total() === 0}>
          <p class="rows-empty">{t("frame.noMessage")}</p>
        </Match>
        <Match when={selected() !== undefined}>
          <TreeList rows={rows} selected={selected() ?? 0} onSelect={setSelected} onEnter={onEnter} />
        </Match>
      </Switch>
      <div class="tree-actions">
        <label title={t("tree.summarizeHint")}>
          <input type="checkbox" onChange={(event) => setSummarize(event.currentTarget.checked)} />
          {t("tree.summarize")}
        </label>
        <Button variant="ghost" disabled={node()?.depth !== 0} onClick={show}>
          {t("tree.show")}
        </Button>
        <Button icon={Tag} disabled={!node()} onClick={() => setLabelling(node())}>
          {t("tree.label")}
        </Button>
        <Button icon={Pencil} disabled={node()?.kind !== "user" || isRunning(session)} onClick={edit}>
          {t("tree.edit")}
        </Button>
        <Button icon={GitFork} variant={props.fork ? "primary" : "secondary"} disabled={!node()} onClick={forkHere}>
          {t("tree.fork")}
        </Button>
        <Button variant={props.fork ? "secondary" : "primary"} disabled={!movable()} onClick={goOn}>
          {t("tree.move")}
        </Button>
      </div>
      <Show when={labelling()} keyed>
        {(node) => (
          <Ask
            title={t("tree.labelIt")}
            text={t("tree.labelHint")}
            label={t("tree.label")}
            value={node.label ?? ""}
            save={(text) => label(node.id, text)}
            onClose={() => setLabelling()}
          />
        )}
      </Show>
    </Form>
  );
}
