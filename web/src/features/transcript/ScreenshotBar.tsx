import Globe from "lucide-solid/icons/globe";
import Pointer from "lucide-solid/icons/square-dashed-mouse-pointer";
import { t } from "../../i18n";
import type { PageView } from "../../protocol/generated";
import { openLoaded } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { openBrowser } from "../browser/open";
import { useShared } from "./context";

/** Under a screenshot in the transcript. */
export function ScreenshotBar(props: { view: PageView }) {
  const { id, workspace } = useShared().view;
  const pick = () =>
    openLoaded(import("../browser/ElementPicker"), (views) => (
      <views.ElementPicker session={id} workspace={workspace} view={props.view} />
    ));
  return (
    <div class="screenshot-bar">
      <span class="truncate">{t(`transcript.size.${props.view.size}`)}</span>
      <Button variant="ghost" size="small" icon={Pointer} onClick={pick}>
        {t("action.pickElement")}
      </Button>
      <Button variant="ghost" size="small" icon={Globe} onClick={() => openBrowser(workspace)}>
        {t("transcript.live")}
      </Button>
    </div>
  );
}
