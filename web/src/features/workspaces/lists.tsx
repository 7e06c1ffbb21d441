// The settings that are lists. Rows are edited in place, and one that is left empty is not saved.
import Plus from "lucide-solid/icons/plus";
import X from "lucide-solid/icons/x";
import { Index, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { literal } from "../../ui/literal";
import type { Editing } from "./DraftForm";
import type { MemoryRow } from "./draft";

type List = "context" | "instructions" | "skillPaths" | "memory";

type Props<Row> = {
  name: List;
  rows: Row[];
  blank: Row;
  onRows: (rows: Row[]) => void;
  /** Whether a row cannot be removed. */
  fixed?: (row: Row) => boolean;
  children: (row: () => Row, index: number) => JSX.Element;
};

function EditedList<Row>(props: Props<Row>) {
  let list!: HTMLUListElement;
  let addButton!: HTMLButtonElement;

  function add() {
    props.onRows([...props.rows, structuredClone(props.blank)]);
    list.lastElementChild?.querySelector<HTMLElement>(".field")?.focus();
  }

  function remove(index: number) {
    props.onRows(props.rows.toSpliced(index, 1));
    addButton.focus();
  }

  return (
    <>
      <h3>{t(`workspaces.${props.name}`)}</h3>
      <p class="form-hint">{t(`workspaces.${props.name}.hint`)}</p>
      <ul ref={list} class="draft-list" aria-label={t(`workspaces.${props.name}`)}>
        <Index each={props.rows}>
          {(row, index) => (
            <li>
              <div>{props.children(row, index)}</div>
              <Show when={!props.fixed?.(row())}>
                <Button icon={X} label={t("workspaces.remove")} onClick={() => remove(index)} />
              </Show>
            </li>
          )}
        </Index>
      </ul>
      <Button ref={addButton} class="draft-add" size="small" icon={Plus} onClick={add}>
        {t(`workspaces.${props.name}.add`)}
      </Button>
    </>
  );
}

/** The app's settings have no folder that a relative path could start from. */
type Paths = Editing & { absolute?: boolean };

type PathProps = { example: string; value?: string; absolute?: boolean; required?: boolean };

function PathField(props: PathProps & { onInput: (path: string) => void }) {
  return (
    <input
      class="field draft-path"
      type="text"
      {...literal}
      aria-label={t("workspaces.pathField")}
      placeholder={props.example}
      required={props.required}
      pattern={props.absolute ? "\\s*[~\\/].*" : undefined}
      title={props.absolute ? t("workspaces.absolute") : undefined}
      value={props.value ?? ""}
      onInput={(event) => props.onInput(event.currentTarget.value)}
    />
  );
}

export function PathList(props: Paths & { name: "context" | "skillPaths" }) {
  const { draft, set, name } = props;
  return (
    <EditedList name={name} rows={draft[name]} blank={{ path: "" }} onRows={(rows) => set(name, rows)}>
      {(row, index) => (
        <>
          <PathField
            example={t(`workspaces.${name}.example`)}
            absolute={props.absolute}
            value={row().path}
            onInput={(path) => set(name, index, { path })}
          />
          <Show when={name === "context"}>
            <Check
              label={t("workspaces.hidden")}
              checked={row().hidden === true}
              onChange={(hidden) => set(name, index, { hidden: hidden || undefined })}
            />
          </Show>
        </>
      )}
    </EditedList>
  );
}

export function Instructions(props: Editing) {
  const { draft, set } = props;
  return (
    <EditedList name="instructions" rows={draft.instructions} blank="" onRows={(rows) => set("instructions", rows)}>
      {(text, index) => (
        <textarea
          class="field"
          rows="2"
          aria-label={t("workspaces.instruction")}
          value={text()}
          onInput={(event) => set("instructions", index, event.currentTarget.value)}
        />
      )}
    </EditedList>
  );
}

export function MemoryList(props: Paths) {
  const { draft, set } = props;
  return (
    <EditedList<MemoryRow>
      name="memory"
      rows={draft.memory}
      blank={{ name: "", entry: {} }}
      fixed={(row) => row.app !== undefined}
      onRows={(rows) => set("memory", rows)}
    >
      {(row, index) => (
        <>
          <Show
            when={!row().app}
            fallback={
              <span class="draft-path">
                {row().name} <small>{t("workspaces.memory.fromApp", { path: row().app?.path ?? "" })}</small>
              </span>
            }
          >
            <PathField
              example={t("workspaces.memory.example")}
              absolute={props.absolute}
              required={props.absolute && row().name !== ""}
              value={row().entry.path}
              onInput={(path) => set("memory", index, "entry", { path })}
            />
            <input
              class="field draft-name"
              type="text"
              autocomplete="off"
              aria-label={t("workspaces.memory.name")}
              placeholder={t("workspaces.name")}
              value={row().name}
              onInput={(event) => set("memory", index, { name: event.currentTarget.value })}
            />
          </Show>
          <span class="draft-checks">
            <Check
              label={t("workspaces.memory.enabled")}
              checked={row().entry.enabled ?? row().app?.enabled ?? true}
              onChange={(enabled) => set("memory", index, "entry", { enabled })}
            />
            <Check
              label={t("workspaces.memory.writable")}
              checked={row().entry.writable ?? row().app?.writable ?? false}
              onChange={(writable) => set("memory", index, "entry", { writable })}
            />
          </span>
        </>
      )}
    </EditedList>
  );
}
