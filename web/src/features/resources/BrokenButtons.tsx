import { Show } from "solid-js";
import { t } from "../../i18n";
import "../../i18n/later";
import { call } from "../../protocol/connection";
import { workspaceId } from "../../state/navigation";
import { Button } from "../../ui/Button";
import { createLoad } from "../../ui/Loaded";
import { toast, toastProblem } from "../../ui/toast";
import { setSwitches } from "./switches";

export default function BrokenButtons(props: { onGone: () => unknown }) {
  const workspace = workspaceId() ?? "";
  const broken = createLoad(() => call("resource.check", { workspace }));
  const all = () => broken.value()?.extensions ?? [];
  const names = () => all().map(({ name }) => name);

  async function goOn() {
    const { onGone } = props;
    await setSwitches(workspace, "extensions", names(), false);
    toast(t("resources.wentOn", { names: names().join(", ") }));
    onGone();
  }

  return (
    <Show when={all().length > 0}>
      <Button onClick={() => goOn().catch(toastProblem)}>{t("resources.goOn", { names: names().join(", ") })}</Button>
    </Show>
  );
}
