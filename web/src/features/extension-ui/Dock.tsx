// What extensions put around the composer.
import X from "lucide-solid/icons/x";
import { createEffect, createMemo, For, Index, on, Show } from "solid-js";
import { t } from "../../i18n";
import type { Snapshot, TerminalFeature } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { stored } from "../../ui/stored";
import { Styled } from "../code/Styled";
import { takeText } from "./composerText";
import "../../i18n/later";
import "./dock.css";

const [known, setKnown] = stored<TerminalFeature[]>("terminalFeatures", []);

function Widgets(props: { view: Snapshot; below: boolean }) {
  const here = () => props.view.extensionUi.widgets.filter((it) => it.below === props.below && it.lines.length > 0);
  return (
    <Show when={here().length > 0}>
      <div class="extension-widgets">
        <For each={here()}>
          {(widget) => (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and the keyboard must be able to do that
            <section aria-label={t("extensionUi.widget", { name: widget.id })} data-wraps={widget.wraps} tabindex="0">
              {/* As in a terminal, a style ends with its line. */}
              <Styled text={widget.lines.map((line) => line.trimEnd()).join("\x1b[0m\n")} />
            </section>
          )}
        </For>
      </div>
    </Show>
  );
}

function Above(props: { view: Snapshot }) {
  const ui = () => props.view.extensionUi;
  const unshown = () => ui().unshown.filter((feature) => !known().includes(feature));
  const features = () => unshown().map((feature) => t(`extensionUi.${feature}`));
  const offer = createMemo(() => ui().composer?.id);
  createEffect(on(offer, () => takeText(props.view.id, ui().composer)));
  return (
    <>
      <Show when={unshown().length > 0}>
        <Notice level="info" text={t("extensionUi.unshown", { features: features().join(", ") })}>
          <Button icon={X} label={t("common.dismiss")} onClick={() => setKnown((old) => [...old, ...unshown()])} />
        </Notice>
      </Show>
      <Widgets view={props.view} below={false} />
      <Show when={ui().statuses.length > 0}>
        <ul class="extension-statuses" aria-label={t("extensionUi.statuses")}>
          <Index each={ui().statuses}>
            {(status) => (
              <li>
                <Styled text={status()} />
              </li>
            )}
          </Index>
        </ul>
      </Show>
    </>
  );
}

export default function Dock(props: { view: Snapshot; below?: boolean }) {
  return (
    <Show when={props.below} fallback={<Above view={props.view} />}>
      <Widgets view={props.view} below />
    </Show>
  );
}
