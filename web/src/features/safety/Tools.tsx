import { createSignal, For } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { closeOverlay } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toastProblem } from "../../ui/toast";
import "./safety.css";

/** The session's allow-list. */
export function Tools(props: { chat: Chat }) {
  const stored = props.chat.session()?.view.safety.tools;
  const [chosen, setChosen] = createSignal(stored ? [...stored] : null);
  // The list may name a tool whose extension is gone for now.
  const names = createLoad(async () => [
    ...new Set([...(await props.chat.options.refresh()).tools, ...(stored ?? [])]),
  ]);

  function toggle(name: string, on: boolean) {
    const others = (chosen() ?? names.value() ?? []).filter((one) => one !== name);
    setChosen(on ? [...others, name] : others);
  }

  function submit(event: Event) {
    event.preventDefault();
    props.chat.id
      .then((session) => call("session.setTools", { session, tools: chosen() }))
      .then(closeOverlay, toastProblem);
  }

  return (
    <Form title={t("tools.title")} onClose={closeOverlay}>
      <p class="form-hint">{t("tools.hint")}</p>
      <Loaded load={names}>
        {(names) => (
          <form class="tools" onSubmit={submit}>
            <label class="form-row">
              <span>
                {t("tools.all")}
                <small>{t("tools.allHint")}</small>
              </span>
              <input
                type="checkbox"
                checked={!chosen()}
                onChange={(event) => setChosen(event.currentTarget.checked ? null : [...names()])}
              />
            </label>
            <div class="tools-list">
              <For each={names()}>
                {(name) => (
                  <label class="form-row">
                    <code class="truncate">{name}</code>
                    <input
                      type="checkbox"
                      checked={chosen()?.includes(name) ?? true}
                      onChange={(event) => toggle(name, event.currentTarget.checked)}
                    />
                  </label>
                )}
              </For>
            </div>
            <Button type="submit" variant="primary">
              {t("common.save")}
            </Button>
          </form>
        )}
      </Loaded>
    </Form>
  );
}
