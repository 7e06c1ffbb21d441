import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import type { PiResource, PiResourceKind } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { renewOptions } from "../../state/navigation";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { toastProblem } from "../../ui/toast";
import { Entry, InWorkspace, StandingTag, Tag, Toggle, Warnings } from "./parts";
import { setSwitches } from "./switches";

const KINDS: PiResourceKind[] = ["skills", "prompts", "extensions"];

function Text(props: { workspace: string; resource: PiResource }) {
  const { path, name } = props.resource;
  const text = createLoad(() => call("resource.read", { workspace: props.workspace, path }));
  return (
    <Loaded load={text}>
      {(read) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <section class="entry-text" tabindex="0" aria-label={t("resources.text", { name })}>
          <pre>{read().text}</pre>
        </section>
      )}
    </Loaded>
  );
}

function List(props: { workspace: string }) {
  const { workspace } = props;
  const list = createLoad(async () => {
    const { resources, warnings } = await call("resource.list", { workspace });
    const rows = resources.map((it) => ({ ...it, id: it.kind + it.path }));
    const rank = (it: PiResource) => Number(it.origin === "builtIn");
    return { warnings, rows: rows.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name)) };
  });
  const broken = createLoad(() => call("resource.check", { workspace }));
  const [query, setQuery] = createSignal("");
  const [doomed, setDoomed] = createSignal<PiResource>();

  const problemOf = (it: PiResource) =>
    it.problem ?? broken.value()?.extensions.find(({ path }) => path === it.path)?.problem;
  const matches = (it: PiResource) =>
    `${it.name} ${it.description} ${it.path}`.toLowerCase().includes(query().trim().toLowerCase());
  const refresh = () => list.reload().then(renewOptions);
  const change = (work: Promise<unknown>) => work.catch(toastProblem).then(refresh);

  async function flip({ kind, switches }: PiResource, on: boolean) {
    await change(setSwitches(workspace, kind, on ? switches : switches.slice(0, 1), on));
    if (kind === "extensions" && on) void broken.reload();
  }

  const row = (it: PiResource) => (
    <Entry
      name={it.kind === "prompts" ? `/${it.name}` : it.name.replace(/^builtin:/, "")}
      line={problemOf(it) ?? it.description}
      tags={
        <>
          <Tag>{it.package ?? t(`resources.origin.${it.origin}`)}</Tag>
          <StandingTag standing={it.standing} />
          <Show when={it.kind === "extensions" && problemOf(it)}>
            <Tag tone="bad">{t("resources.standing.invalid")}</Tag>
          </Show>
          <Show when={it.hidden}>
            <Tag>{t("resources.hidden")}</Tag>
          </Show>
        </>
      }
      end={
        <Toggle
          label={t("resources.use", { name: it.name })}
          on={!["off", "offInPi", "invalid"].includes(it.standing)}
          disabled={it.standing === "offInPi" || it.standing === "invalid"}
          set={(on) => flip(it, on)}
        />
      }
    >
      <Show when={!it.path.startsWith("builtin:")} fallback={<p class="form-hint">{t("resources.builtIn")}</p>}>
        <code>{it.path}</code>
        <Show when={problemOf(it)}>{(problem) => <Notice level="error" text={problem()} />}</Show>
        <Show when={`${it.hidden}`} keyed>
          {(_) => <Text workspace={workspace} resource={it} />}
        </Show>
        <div class="entry-actions">
          <Show when={it.hidden !== null}>
            <Button
              size="small"
              title={t("resources.hideHint", { name: it.name })}
              onClick={() => change(call("skill.hide", { workspace, path: it.path, hidden: !it.hidden }))}
            >
              {t(it.hidden ? "resources.show" : "resources.hide")}
            </Button>
          </Show>
          <Show when={it.deletable}>
            <Button size="small" onClick={() => setDoomed(it)}>
              {t("resources.delete")}
            </Button>
          </Show>
        </div>
      </Show>
    </Entry>
  );

  return (
    <>
      <div class="form-row" data-end>
        <input
          class="field"
          type="search"
          aria-label={t("resources.filter")}
          placeholder={t("resources.filter")}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Button
          title={t("resources.reloadHint")}
          onClick={() => change(onHost(hostOf(workspace))("resource.reload", {})).then(broken.reload)}
        >
          {t("resources.reload")}
        </Button>
      </div>
      <p class="form-hint">{t("resources.how")}</p>
      <Loaded load={list}>
        {(all) => (
          <>
            <Warnings each={all().warnings} waits={all().rows.some((it) => it.standing === "untrusted")} />
            <Show when={broken.failure()}>
              {(failure) => <Notice level="error" title={t("resources.unchecked")} text={failure()} />}
            </Show>
            <For each={KINDS}>
              {(kind) => (
                <>
                  <h3>{t(`resources.${kind}`)}</h3>
                  <Rows
                    label={t(`resources.${kind}`)}
                    each={all().rows.filter((it) => it.kind === kind && matches(it))}
                    empty={t(query() ? "common.noMatches" : `resources.${kind}.none`)}
                  >
                    {row}
                  </Rows>
                </>
              )}
            </For>
          </>
        )}
      </Loaded>
      <Show when={doomed()} keyed>
        {({ name, path }) => (
          <Confirm
            title={t("resources.deleteTitle", { name })}
            text={t("resources.deleteText", { path })}
            verb={t("resources.delete")}
            act={() => call("skill.delete", { workspace, path }).then(refresh)}
            onClose={() => setDoomed()}
          />
        )}
      </Show>
    </>
  );
}

export const Resources = () => <InWorkspace>{(workspace) => <List workspace={workspace} />}</InWorkspace>;
