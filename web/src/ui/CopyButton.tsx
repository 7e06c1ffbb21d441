import Check from "lucide-solid/icons/check";
import Copy from "lucide-solid/icons/copy";
import { createSignal } from "solid-js";
import { t } from "../i18n";
import { Button } from "./Button";
import { copyText } from "./clipboard";
import { toastProblem } from "./toast";

export function CopyButton(props: { label: string; text: () => string }) {
  const [copied, setCopied] = createSignal(false);
  async function copy() {
    await copyText(props.text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <Button
      class="copy"
      size="small"
      icon={copied() ? Check : Copy}
      label={copied() ? t("markdown.copied") : props.label}
      onClick={() => copy().catch(toastProblem)}
    />
  );
}
