import { createUniqueId, type JSX, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { ListedMcpServer, McpSource } from "../../protocol/generated";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { focusFirstField } from "../../ui/focus";
import { Notice } from "../../ui/Notice";
import { Segmented } from "../../ui/Segmented";
import { Unsaved } from "../../ui/Unsaved";
import { commandLine, pairLines, patchPairs, splitWords } from "./fields";

const HOMES = ["pi", "app", "workspace"] as const;
const PLAIN = { class: "field", autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

type Props = {
  workspace: string;
  old?: ListedMcpServer;
  all: ListedMcpServer[];
  onSaved: () => Promise<void>;
  onClose: () => void;
};

function Field(props: { label: string; hint?: string; children: (id: string) => JSX.Element }) {
  const id = createUniqueId();
  return (
    <div class="mcp-field">
      <label for={id}>{props.label}</label>
      {props.children(id)}
      <small>{props.hint}</small>
    </div>
  );
}

export function ServerForm(props: Props) {
  const { old } = props;
  const was = old?.server ?? {};
  const [form, setForm] = createStore({
    name: old?.name ?? "",
    home: "pi" as (typeof HOMES)[number],
    transport: (was.url ? "http" : "stdio") as "stdio" | "http",
    command: commandLine(was),
    env: pairLines(was.env, "="),
    url: was.url ?? "",
    headers: pairLines(was.headers, ": "),
    timeout: `${old?.timeout ?? ""}`,
  });
  const { busy, failure, attempt } = createAttempt();
  const untouched = JSON.stringify(form);
  const bind = (key: "name" | "command" | "env" | "url" | "headers" | "timeout") => ({
    ...PLAIN,
    value: form[key],
    onInput: (event: { currentTarget: { value: string } }) => setForm(key, event.currentTarget.value),
  });

  function changes() {
    const isHttp = form.transport === "http";
    const pairs = isHttp ? patchPairs(form.headers, was.headers) : patchPairs(form.env, was.env);
    if (pairs === undefined) throw new Error(t("mcp.badPair"));
    // An entry's `type` would contradict another transport.
    const common = { timeout: Number(form.timeout) || null, ...(isHttp !== Boolean(was.url) && { type: null }) };
    if (isHttp) return { command: null, args: null, env: null, url: form.url.trim(), headers: pairs, ...common };
    const [command, ...args] = splitWords(form.command) ?? [];
    if (!command) throw new Error(t("mcp.badCommand"));
    return { url: null, headers: null, command, args: args.length > 0 ? args : null, env: pairs, ...common };
  }

  function submit(event: Event) {
    event.preventDefault();
    const { name } = form;
    const source: McpSource = old?.source ?? form.home;
    void attempt(async () => {
      if (!old && props.all.some((it) => it.name === name && it.source === source))
        throw new Error(t("mcp.taken", { name }));
      await call("mcp.save", { workspace: props.workspace, source, name, changes: changes() });
      await props.onSaved();
      props.onClose();
    });
  }

  return (
    <Form title={old ? t("mcp.editTitle", { name: old.name }) : t("mcp.add")} class="form-tall" onClose={props.onClose}>
      <form ref={focusFirstField} class="mcp-form" onSubmit={submit}>
        <Show when={!old}>
          <Field label={t("mcp.name")} hint={t("mcp.nameHint")}>
            {(id) => <input id={id} required pattern="[\w\-]+" {...bind("name")} />}
          </Field>
          <div class="mcp-field">
            {t("mcp.home")}
            <Segmented
              label={t("mcp.home")}
              values={HOMES}
              value={form.home}
              name={(it) => t(`mcp.source.${it}`)}
              onChange={(it) => setForm("home", it)}
            />
            <small>{t(`mcp.home.${form.home}`)}</small>
          </div>
        </Show>
        <div class="mcp-field">
          {t("mcp.transport")}
          <Segmented
            label={t("mcp.transport")}
            values={["stdio", "http"] as const}
            value={form.transport}
            name={(it) => t(`mcp.transport.${it}`)}
            onChange={(it) => setForm("transport", it)}
          />
        </div>
        <Show when={form.transport === "stdio"}>
          <Field label={t("mcp.command")} hint={t("mcp.commandHint")}>
            {(id) => <input id={id} required {...bind("command")} />}
          </Field>
          <Field label={t("mcp.env")} hint={t("mcp.secretHint")}>
            {(id) => <textarea id={id} rows="2" placeholder={t("mcp.envExample")} {...bind("env")} />}
          </Field>
        </Show>
        <Show when={form.transport === "http"}>
          <Field label={t("mcp.url")}>{(id) => <input id={id} required type="url" {...bind("url")} />}</Field>
          <Field label={t("mcp.headers")} hint={t("mcp.secretHint")}>
            {(id) => <textarea id={id} rows="2" placeholder={t("mcp.headersExample")} {...bind("headers")} />}
          </Field>
        </Show>
        <Field label={t("mcp.timeout")} hint={t("mcp.timeoutHint")}>
          {(id) => <input id={id} type="number" min="0.1" step="any" placeholder="60" {...bind("timeout")} />}
        </Field>
        <Show when={JSON.stringify(form) !== untouched}>
          <Unsaved />
        </Show>
        <Show when={failure()}>{(why) => <Notice level="error" text={why()} />}</Show>
        <div class="form-row" data-end>
          <Button onClick={props.onClose}>{t("common.cancel")}</Button>
          <Button type="submit" variant="primary" aria-busy={busy()}>
            {t("common.save")}
          </Button>
        </div>
      </form>
    </Form>
  );
}
