import CodeXml from "lucide-solid/icons/code-xml";
import Maximize from "lucide-solid/icons/maximize-2";
import X from "lucide-solid/icons/x";
import { createSignal, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import "../../i18n/later";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog } from "../../ui/Dialog";
import "./visuals.css";

type Props = {
  title: string;
  source: string;
  code: JSX.Element;
  /** There is something to enlarge, and to show in place of the source. */
  ready: boolean;
  actions?: JSX.Element;
  large: (close: () => void) => JSX.Element;
  children: JSX.Element;
};

/** The box around a diagram or an artifact. */
export function Visual(props: Props) {
  const [reading, setReading] = createSignal(false);
  const [enlarged, setEnlarged] = createSignal(false);
  const close = () => setEnlarged(false);
  return (
    <figure class="fence visual" aria-label={props.title}>
      <div class="fence-head">
        <span class="truncate">{props.title}</span>
        <Show when={props.ready}>
          <Button
            size="small"
            icon={CodeXml}
            label={t("visual.source")}
            aria-pressed={reading()}
            onClick={() => setReading(!reading())}
          />
          <Button size="small" icon={Maximize} label={t("visual.enlarge")} onClick={() => setEnlarged(true)} />
        </Show>
        {props.actions}
        <CopyButton label={t("visual.copy")} text={() => props.source} />
      </div>
      <Show when={reading() && props.ready}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
        <div class="visual-source" tabindex="0">
          {props.code}
        </div>
      </Show>
      {/* Hidden and not removed, so that an artifact keeps its state. */}
      <div hidden={reading() && props.ready}>{props.children}</div>
      <Show when={enlarged()}>
        <Dialog label={props.title} variant="full" onClose={close}>
          <div class="visual-title">
            <span class="truncate">{props.title}</span>
            <Button icon={X} label={t("common.close")} onClick={close} />
          </div>
          {props.large(close)}
        </Dialog>
      </Show>
    </figure>
  );
}
