import Plus from "lucide-solid/icons/plus";
import { createEffect, createSignal, For, on, Show } from "solid-js";
import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import type { ListedMcpServer, McpStatus } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { explain } from "../../protocol/problem";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { toastProblem } from "../../ui/toast";
import { Entry, InWorkspace, StandingTag, Tag, Toggle, Warnings } from "../resources/parts";
import { commandLine } from "./fields";
import { ServerForm } from "./ServerForm";
import "./mcp.css";

const TONES = { connected: "good", needsSignIn: "warning", failed: "bad" } as const;

const stateOf = ({ state, tools }: McpStatus) =>
  state === "connected" && tools.length === 1 ? t("mcp.connected.one") : t(`mcp.${state}`, { count: tools.length });

type Props = { workspace: string; listed: ListedMcpServer; all: ListedMcpServer[]; reload: () => Promise<void> };

function Server(props: Props) {
  const { name, source } = props.listed;
  const at = { workspace: props.workspace, name, source };
  const [status, setStatus] = createSignal<McpStatus>();
  const [dialog, setDialog] = createSignal<"edit" | "remove">();
  const isOn = () => props.listed.standing === "on";
  let latest = 0;

  async function check() {
    const turn = ++latest;
    setStatus();
    if (!isOn()) return;
    const failed = (problem: unknown): McpStatus => ({ state: "failed", tools: [], problem: explain(problem) });
    const found = await call("mcp.check", at).catch(failed);
    if (turn === latest) setStatus(found);
  }
  createEffect(on(isOn, check));

  return (
    <>
      <Entry
        name={name}
        line={status()?.problem ?? props.listed.server.url ?? commandLine(props.listed.server)}
        tags={
          <>
            <Tag>{t(`mcp.source.${source}`)}</Tag>
            <StandingTag standing={props.listed.standing} />
            <Show when={isOn()}>
              <Show when={status()} fallback={<Tag>{t("mcp.connecting")}</Tag>}>
                {(it) => <Tag tone={TONES[it().state]}>{stateOf(it())}</Tag>}
              </Show>
            </Show>
          </>
        }
        end={
          <Toggle
            label={t("resources.use", { name })}
            on={isOn() || props.listed.standing === "untrusted"}
            disabled={!isOn() && props.listed.standing !== "off"}
            set={(enabled) =>
              call("mcp.switch", { ...at, enabled })
                .catch(toastProblem)
                .then(props.reload)
            }
          />
        }
      >
        <Show when={status()?.problem}>{(problem) => <Notice level="error" text={problem()} />}</Show>
        <Show when={status()?.state === "needsSignIn"}>
          <Notice level="warning" text={t("mcp.signInHow", { name })} />
        </Show>
        <Show when={status()?.tools.length}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
          <section class="entry-text mcp-tools" tabindex="0" aria-label={t("mcp.tools", { name })}>
            <For each={status()?.tools}>
              {(tool) => (
                <p>
                  <code>{tool.name}</code> {tool.readOnly && <Tag>{t("mcp.readOnly")}</Tag>}
                  <small>{tool.description}</small>
                </p>
              )}
            </For>
          </section>
        </Show>
        <div class="entry-actions">
          <Show when={isOn()}>
            <Button
              size="small"
              onClick={() => onHost(hostOf(at.workspace))("resource.reload", {}).then(check, toastProblem)}
            >
              {t("mcp.reconnect")}
            </Button>
          </Show>
          <Button size="small" onClick={() => setDialog("edit")}>
            {t("mcp.edit")}
          </Button>
          <Button size="small" onClick={() => setDialog("remove")}>
            {t("packages.remove")}
          </Button>
        </div>
      </Entry>
      <Show when={dialog() === "edit"}>
        <ServerForm
          workspace={props.workspace}
          old={props.listed}
          all={props.all}
          onSaved={() => props.reload().then(() => void check())}
          onClose={() => setDialog()}
        />
      </Show>
      <Show when={dialog() === "remove"}>
        <Confirm
          title={t("mcp.removeTitle", { name })}
          text={t("mcp.removeText")}
          verb={t("packages.remove")}
          act={() => call("mcp.remove", at).then(props.reload)}
          onClose={() => setDialog()}
        />
      </Show>
    </>
  );
}

function List(props: { workspace: string }) {
  const { workspace } = props;
  const list = createLoad(async () => {
    const { servers, warnings } = await call("mcp.list", { workspace });
    return { warnings, servers: servers.map((it) => ({ ...it, id: `${it.source} ${it.name}` })) };
  });
  const servers = () => list.value()?.servers ?? [];
  const [adding, setAdding] = createSignal(false);
  return (
    <>
      <h3>{t("settings.mcp")}</h3>
      <div class="form-row" data-wrap>
        <p class="form-hint">{t("mcp.how")}</p>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t("mcp.add")}
        </Button>
      </div>
      <Loaded load={list}>
        {(all) => (
          <>
            <Warnings each={all().warnings} waits={servers().some((it) => it.standing === "untrusted")} />
            <Rows label={t("settings.mcp")} each={servers()} empty={t("mcp.none")}>
              {(listed) => <Server workspace={workspace} listed={listed} all={servers()} reload={list.reload} />}
            </Rows>
          </>
        )}
      </Loaded>
      <Show when={adding()}>
        <ServerForm workspace={workspace} all={servers()} onSaved={list.reload} onClose={() => setAdding(false)} />
      </Show>
    </>
  );
}

export const Servers = () => <InWorkspace>{(workspace) => <List workspace={workspace} />}</InWorkspace>;
