import ChevronLeft from "lucide-solid/icons/chevron-left";
import { type JSX, onMount } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { leave } from "../../ui/Dialog";

/** Of a view that has replaced the button that opened it, so it takes the focus. */
export function Heading(props: { title: string; onBack: () => void; children?: JSX.Element }) {
  let heading!: HTMLDivElement;
  onMount(() => heading.focus());
  return (
    <div ref={heading} class="provider-heading" tabindex="-1">
      <Button icon={ChevronLeft} label={t("providers.back")} onClick={() => leave(props.onBack)} />
      <h3>{props.title}</h3>
      {props.children}
    </div>
  );
}
