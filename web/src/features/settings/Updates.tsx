import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import type { Installation, Update } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { useHostCall } from "../../state/hostScope";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Notice } from "../../ui/Notice";

export function Updates() {
  const call = useHostCall();
  const [outcome, setOutcome] = createSignal<{ checking?: true; update?: Update; failure?: string }>({});

  function check() {
    if (outcome().checking) return;
    setOutcome({ checking: true });
    call("update.check", {}).then(
      (update) => setOutcome({ update }),
      (problem) => setOutcome({ failure: explain(problem) }),
    );
  }

  return (
    <>
      <div class="form-row">
        <span class="form-hint">{t(outcome().checking ? "common.loading" : "updates.hint")}</span>
        <Button onClick={check}>{t("updates.check")}</Button>
      </div>
      <Show when={outcome()} keyed>
        {({ update, failure }) => (
          <>
            {failure && <Notice level="error" text={failure} />}
            {update?.isNewer === false && <Notice level="info" text={t("updates.none", { version: update.current })} />}
            {update?.isNewer && <Release update={update} />}
            {/* The answer comes at the very end of a long page. */}
            {(failure || update) && (
              <span ref={(end) => queueMicrotask(() => end.scrollIntoView({ block: "nearest" }))} />
            )}
          </>
        )}
      </Show>
    </>
  );
}

const how = (way: Installation) =>
  t(`updates.how.${way === "npm" || way === "deb" || way === "cargo" ? "inPlace" : way}`);

function Release(props: { update: Update }) {
  return (
    <>
      <Notice level="info" text={t("updates.found", { version: props.update.latest })}>
        <a href={props.update.notes} target="_blank" rel="noreferrer">
          {t("updates.notes")}
        </a>
      </Notice>
      <Show when={props.update.command} fallback={<p class="form-hint">{t("updates.noPackage")}</p>}>
        {(command) => (
          <>
            <figure class="update-command" aria-label={t("updates.command")}>
              <code>{command()}</code>
              <CopyButton label={t("updates.copy")} text={command} />
            </figure>
            <p class="form-hint">
              {how(props.update.installation)} {props.update.installation !== "container" && t("updates.restart")}
            </p>
          </>
        )}
      </Show>
    </>
  );
}
