import { Match, Switch } from "solid-js";
import { t } from "../i18n";
import { call } from "../protocol/connection";
import { explain } from "../protocol/problem";
import { hub } from "../state/hub";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { toastProblem } from "../ui/toast";

/** Pi's first install, while it is under way or has failed. */
export function RuntimeNotice() {
  return (
    <Switch>
      <Match when={hub.runtime.type === "installing" && hub.runtime}>
        {(progress) => (
          <Notice level="info" title={t("runtime.installing")} text={t("runtime.installingHint")}>
            <progress aria-label={t("runtime.installing")} value={progress().done} max={progress().total || 1} />
          </Notice>
        )}
      </Match>
      <Match when={hub.runtime.type === "failed" && hub.runtime}>
        {(failed) => (
          <Notice level="error" title={t("runtime.failed")} text={explain(failed().problem)}>
            <Button onClick={() => call("runtime.install", {}).catch(toastProblem)}>{t("common.retry")}</Button>
          </Notice>
        )}
      </Match>
    </Switch>
  );
}
