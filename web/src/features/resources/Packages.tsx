import Trash from "lucide-solid/icons/trash";
import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { PackageScope, PiPackage, Task } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { renewOptions } from "../../state/navigation";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { literal } from "../../ui/literal";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { Segmented } from "../../ui/Segmented";
import { TaskView } from "../tasks/TaskView";
import { InWorkspace, Tag, Warnings } from "./parts";

type Verb = "install" | "update" | "remove";
type Target = Pick<PiPackage, "source" | "scope">;

const SCOPES: PackageScope[] = ["user", "project"];

/** A task outlasts the dialog, and is shown again with it. */
let unfinished: { id: string; verb: Verb; source: string } | undefined;

function List(props: { workspace: string }) {
  const { workspace } = props;
  const list = createLoad(() => call("package.list", { workspace }));
  const [source, setSource] = createSignal("");
  const [scope, setScope] = createSignal<PackageScope>("user");
  const [task, setTask] = createSignal(unfinished);
  const [busy, setBusy] = createSignal(unfinished !== undefined);
  const [outcome, setOutcome] = createSignal<{ level: "info" | "error"; text: string }>();
  const [doomed, setDoomed] = createSignal<Target>();

  async function begin(verb: Verb, { source, scope }: Target) {
    setBusy(true);
    setTask();
    setOutcome();
    try {
      const { id } = await call(`package.${verb}`, { workspace, source, scope });
      unfinished = setTask({ id, verb, source });
    } catch (problem) {
      setOutcome({ level: "error", text: explain(problem) });
      setBusy(false);
    }
  }

  function end({ state, problem }: Task) {
    const ended = task();
    unfinished = undefined;
    setBusy(false);
    void list.reload();
    if (problem) {
      // Its steps would still say that it is at work.
      setOutcome({ level: "error", text: explain(problem) });
      setTask();
    }
    if (state !== "done" || !ended) return;
    renewOptions();
    if (ended.verb === "install" && ended.source === source().trim()) setSource("");
    // An update's own steps say what has come of it.
    if (ended.verb === "update") return;
    setOutcome({ level: "info", text: t(`packages.done.${ended.verb}`, { source: ended.source }) });
    setTask();
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!busy()) void begin("install", { source: source().trim(), scope: scope() });
  }

  return (
    <>
      <h3>{t("packages.add")}</h3>
      <p class="form-hint">{t("packages.how")}</p>
      <form class="form-row" data-wrap onSubmit={submit}>
        <input
          class="field"
          required
          {...literal}
          aria-label={t("packages.source")}
          placeholder={t("packages.sourceHint")}
          value={source()}
          onInput={(event) => setSource(event.currentTarget.value)}
        />
        <div class="form-row" data-end>
          <Segmented
            label={t("packages.scope")}
            values={SCOPES}
            value={scope()}
            name={(it) => t(`packages.scope.${it}`)}
            onChange={setScope}
          />
          <Button type="submit" variant="primary" disabled={busy()}>
            {t("packages.install")}
          </Button>
        </div>
      </form>
      <Show when={task()} keyed>
        {({ id }) => <TaskView id={id} onEnd={end} />}
      </Show>
      <Show when={outcome()}>{(it) => <Notice {...it()} />}</Show>
      <h3>{t("packages.installed")}</h3>
      <Loaded load={list}>
        {(all) => (
          <>
            <Warnings each={all().warnings} />
            <Rows label={t("packages.installed")} each={all().packages} empty={t("packages.none")}>
              {(it) => (
                <>
                  <div>
                    <span class="entry-name">
                      <strong>{it.local ? (it.path ?? it.source) : it.source}</strong>
                      <Show when={it.version}>{(version) => <Tag>{version()}</Tag>}</Show>
                      <Tag>{t(`packages.scope.${it.scope}`)}</Tag>
                      <Show when={!it.path}>
                        <Tag tone="bad">{t("packages.missing")}</Tag>
                      </Show>
                    </span>
                    <small>{it.description}</small>
                  </div>
                  <Show when={!it.local}>
                    <Button size="small" disabled={busy()} onClick={() => begin(it.path ? "update" : "install", it)}>
                      {t(it.path ? "packages.update" : "packages.install")}
                    </Button>
                  </Show>
                  <Button
                    size="small"
                    icon={Trash}
                    label={t("packages.removeTitle", { source: it.source })}
                    disabled={busy()}
                    onClick={() => setDoomed({ source: it.source, scope: it.scope })}
                  />
                </>
              )}
            </Rows>
          </>
        )}
      </Loaded>
      <Show when={doomed()} keyed>
        {(it) => (
          <Confirm
            title={t("packages.removeTitle", { source: it.source })}
            text={t("packages.removeText")}
            verb={t("packages.remove")}
            act={() => begin("remove", it)}
            onClose={() => setDoomed()}
          />
        )}
      </Show>
    </>
  );
}

export const Packages = () => <InWorkspace>{(workspace) => <List workspace={workspace} />}</InWorkspace>;
