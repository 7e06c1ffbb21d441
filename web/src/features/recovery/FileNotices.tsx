import X from "lucide-solid/icons/x";
import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { perform } from "../../state/actions";
import type { SessionStore } from "../../state/session/store";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { toastProblem } from "../../ui/toast";

const FAULTS_SHOWN = 3;

/** The sessions whose damage the user has read about since the page was loaded. */
const [known, setKnown] = createSignal<string[]>([]);

/** What is wrong with a session's file or its folder. */
export default function FileNotices(props: { session: SessionStore }) {
  const { view, catchUp } = props.session;
  const restore = () => call("session.restore", { session: view.id }).then(catchUp).catch(toastProblem);

  function damage(): string {
    const count = view.damage.length - FAULTS_SHOWN;
    const faults =
      count > 1 ? [...view.damage.slice(0, FAULTS_SHOWN), t("recovery.moreDamage", { count })] : view.damage;
    return [...faults, t("recovery.damagedHint")].join(" ");
  }

  return (
    <Show
      when={!view.deleted}
      fallback={
        <Notice level="warning" title={t("recovery.deleted")} text={t("recovery.deletedHint")}>
          <Button onClick={restore}>{t("recovery.restore")}</Button>
          <Button onClick={() => perform("close")}>{t("action.close")}</Button>
        </Notice>
      }
    >
      <Show when={view.damage.length > 0 && !known().includes(view.id)}>
        <Notice level="warning" title={t("recovery.damaged")} text={damage()}>
          <Button onClick={() => perform("clone")}>{t("recovery.repair")}</Button>
          <Button icon={X} label={t("common.dismiss")} onClick={() => setKnown((all) => [...all, view.id])} />
        </Notice>
      </Show>
      {/* The card of a held run says the same. */}
      <Show when={view.folderGone && view.state !== "held"}>
        <Notice level="warning" title={t("recovery.folderGone")} text={t("recovery.folderGoneHint", { cwd: view.cwd })}>
          <Button onClick={() => perform("relocate")}>{t("action.relocate")}</Button>
        </Notice>
      </Show>
    </Show>
  );
}
