import { createSignal, For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Host, Reach } from "../../protocol/generated";
import { perform } from "../../state/actions";
import { findHost } from "../../state/hosts";
import { closeOverlay } from "../../state/overlay";
import { Segmented } from "../../ui/Segmented";
import { splitWords } from "../mcp/fields";
import { Field, NAME } from "./parts";
import { addressOf, filled } from "./reach";
import { SlowForm } from "./SlowForm";

/** The first of each is needed. */
const FIELDS = {
  ssh: ["destination", "program"],
  docker: ["container", "user", "program"],
  kubectl: ["pod", "container", "namespace", "context", "program"],
  command: ["command"],
} as const;
type Way = keyof typeof FIELDS;

const EXAMPLES: Record<string, string> = {
  destination: "user@host",
  pod: "deployment/name",
  program: "piazza",
  command: "wsl piazza app-server",
};

type Props = { old?: Host; onDone: (name: string) => void; onClose: () => void };

export function HostForm(props: Props) {
  const was = props.old?.reach;
  const [name, setName] = createSignal(props.old?.name ?? "");
  /** It is on the list even if it cannot be reached, and under this name. */
  const [saved, setSaved] = createSignal(Boolean(was));
  const [way, setWay] = createSignal<Way>(was && was.type !== "cluster" ? was.type : "ssh");
  const [fields, setFields] = createStore<Record<string, string | undefined>>(
    was?.type === "command" ? { command: addressOf(was) } : JSON.parse(JSON.stringify(was ?? {})),
  );

  function reach(): Reach {
    if (way() !== "command") return { type: way(), ...filled(fields, FIELDS[way()]) } as Reach;
    const command = splitWords(fields.command ?? "");
    if (!command) throw new Error(t("mcp.badCommand"));
    return { type: "command", command };
  }

  async function save() {
    const host = { name: name() };
    if (!saved() && findHost(name())) throw new Error(t("hosts.taken", host));
    await call("host.save", { ...host, reach: reach() });
    setName(host.name);
    setSaved(true);
    await call("host.connect", host);
  }

  return (
    <SlowForm
      title={props.old ? t("hosts.editTitle", { name: name() }) : t("action.addHost")}
      verb={t("hosts.connect")}
      progress={t("hosts.connecting", { name: name() })}
      act={save}
      after={saved() && <small>{t("hosts.kept", { name: name() })}</small>}
      onDone={() => props.onDone(name())}
      onClose={props.onClose}
    >
      <Show when={!props.old}>
        <Field
          {...NAME}
          label={t("hosts.name")}
          hint={t("hosts.name.hint")}
          disabled={saved()}
          value={name()}
          onInput={setName}
        />
      </Show>
      <div class="host-field">
        <Segmented
          label={t("hosts.way")}
          values={Object.keys(FIELDS) as Way[]}
          value={way()}
          name={(way) => t(`hosts.way.${way}`)}
          onChange={setWay}
        />
        <small>{t(`hosts.way.${way()}.hint`)}</small>
      </div>
      <For each={FIELDS[way()]}>
        {(field, index) => (
          <Field
            label={index() === 0 ? t(`hosts.${field}`) : t("hosts.optional", { label: t(`hosts.${field}`) })}
            hint={field === "program" ? t("hosts.program.hint") : undefined}
            placeholder={EXAMPLES[field]}
            required={index() === 0}
            value={fields[field] ?? ""}
            onInput={(text) => setFields(field, text)}
          />
        )}
      </For>
    </SlowForm>
  );
}

export const browseHost = (name: string) => perform("folder", name);

/** Goes on to the new host's folders. */
export const AddHost = () => <HostForm onDone={browseHost} onClose={closeOverlay} />;
