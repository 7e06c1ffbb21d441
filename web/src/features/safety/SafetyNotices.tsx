import X from "lucide-solid/icons/x";
import { ErrorBoundary, lazy, Show } from "solid-js";
import { t } from "../../i18n";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { stored } from "../../ui/stored";
import { asking } from "./trust";

const TrustCard = lazy(() => import("./TrustCard"));

/** The reason that the user has read. The preset picker and each approval go on saying it. */
const [known, updateKnown] = stored("noSandbox", "");

export function SafetyNotices(props: { chat: Chat }) {
  const why = () => props.chat.session()?.view.safety.noSandbox;
  return (
    <>
      <Show when={why() !== known() && why()}>
        {(why) => (
          <Notice level="info" title={t("preset.noSandbox")} text={why()}>
            <Button icon={X} label={t("common.dismiss")} onClick={() => updateKnown(why)} />
          </Notice>
        )}
      </Show>
      <Show when={asking()}>
        {(workspace) => (
          <ErrorBoundary fallback={<Notice level="error" title={t("trust.waiting")} text={t("frame.viewFailed")} />}>
            <TrustCard workspace={workspace()} />
          </ErrorBoundary>
        )}
      </Show>
    </>
  );
}
