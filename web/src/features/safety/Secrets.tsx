import KeyRound from "lucide-solid/icons/key-round";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { explain } from "../../protocol/problem";
import { useHostCall } from "../../state/hostScope";
import { Button } from "../../ui/Button";
import { isComposing } from "../../ui/keys";
import { createLoad, Loaded } from "../../ui/Loaded";
import { literal } from "../../ui/literal";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { toast } from "../../ui/toast";
import { Unsaved } from "../../ui/Unsaved";
import "./safety.css";

export function Secrets() {
  const call = useHostCall();
  let value!: HTMLTextAreaElement;
  const secrets = createLoad(() => call("secret.list", {}));
  const [name, setName] = createSignal("");
  const [filled, setFilled] = createSignal(false);
  const [refusal, setRefusal] = createSignal<string>();
  /** A value cannot be had back, so removing takes a second click. */
  const [doomed, setDoomed] = createSignal<string>();

  async function submit(event: Event) {
    event.preventDefault();
    setRefusal();
    try {
      await call("secret.set", { name: name(), value: value.value });
    } catch (problem) {
      return setRefusal(explain(problem));
    }
    toast(t("secrets.saved", { name: name() }));
    setName("");
    value.value = "";
    setFilled(false);
    await secrets.reload();
  }

  function replace(name: string) {
    setName(name);
    value.focus();
  }

  function remove(name: string, event: MouseEvent) {
    if (doomed() !== name) setDoomed(name);
    else if (event.detail < 2) void secrets.after(call("secret.remove", { name }));
  }

  return (
    <>
      <h3>{t("secrets.title")}</h3>
      <p class="form-hint">{t("secrets.how")}</p>
      <Loaded load={secrets}>
        {(list) => (
          <Rows label={t("secrets.title")} each={list().names} empty={t("secrets.none")}>
            {(name) => (
              <>
                <KeyRound />
                <div>
                  <code>{name}</code>
                </div>
                <Button size="small" onClick={() => replace(name)}>
                  {t("secrets.replace")}
                </Button>
                <Button
                  size="small"
                  class="secret-remove"
                  icon={Trash}
                  label={doomed() === name ? undefined : t("secrets.remove", { name })}
                  onClick={(event) => remove(name, event)}
                  onBlur={() => setDoomed()}
                >
                  {doomed() === name && t("secrets.removeSure")}
                </Button>
              </>
            )}
          </Rows>
        )}
      </Loaded>
      <h3>{t("secrets.new")}</h3>
      <form class="secret-form" onSubmit={submit}>
        <input
          class="field"
          type="text"
          required
          pattern="[A-Za-z_]\w*"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          title={t("secrets.nameRule")}
          aria-label={t("secrets.name")}
          placeholder={t("secrets.name")}
          value={name()}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        {/* Not a password field, which drops the line breaks of a pasted key and which browsers offer to save. */}
        <textarea
          ref={value}
          class="field"
          rows="1"
          required
          {...literal}
          aria-label={t("secrets.value")}
          placeholder={t("secrets.value")}
          onInput={() => setFilled(value.value !== "")}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
            event.preventDefault();
            value.form?.requestSubmit();
          }}
        />
        <Button type="submit" variant="primary">
          {t(secrets.value()?.names.includes(name()) ? "secrets.replace" : "secrets.add")}
        </Button>
      </form>
      <Show when={filled()}>
        <Unsaved />
      </Show>
      <Show when={refusal()}>{(why) => <Notice level="error" text={why()} />}</Show>
      <Show when={secrets.value()}>
        {(list) => <small>{t(list().keyring ? "secrets.keyring" : "secrets.keyFile")}</small>}
      </Show>
    </>
  );
}
