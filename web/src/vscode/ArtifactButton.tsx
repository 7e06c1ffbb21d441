import Play from "lucide-solid/icons/play";
import { onMount } from "solid-js";
import inside from "../features/visuals/inside.js?raw";
import { pageOf } from "../features/visuals/page";
import type { ArtifactProps } from "../host";
import { t } from "../i18n";
import { isDark } from "../state/appearance";
import { Button } from "../ui/Button";
import { toastProblem } from "../ui/toast";
import { tell } from "./extension";

/** A frame in this page would inherit its policy, which lets no artifact's script run. */
export function ArtifactButton(props: ArtifactProps) {
  const { title } = props;
  const open = () =>
    pageOf(props.source, isDark(), inside).then((page) => tell({ type: "openArtifact", title, page }), toastProblem);
  onMount(() => {
    props.onHeight?.(0);
    // Enlarging it means the same.
    if (props.onEscape) void open().then(props.onEscape);
  });
  return (
    <div class="artifact-button">
      <Button icon={Play} onClick={open}>
        {t("artifact.openTab")}
      </Button>
    </div>
  );
}
