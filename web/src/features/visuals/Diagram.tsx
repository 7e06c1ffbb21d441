import { createMemo, createRenderEffect, createSignal, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { isDark } from "../../state/appearance";
import { Code, splitLines } from "../code/Code";
import { draw, drawn, type Picture, startDrawing } from "./draw";
import { Visual } from "./Visual";

/** Shows the source while it is being written, and then changes once. */
export default function Diagram(props: { source: string; unfinished: boolean }) {
  const [picture, setPicture] = createSignal<Picture>();
  const whole = createMemo(() => (props.unfinished ? undefined : props.source));
  startDrawing();

  createRenderEffect(() => {
    const source = whole();
    const known = source === undefined ? undefined : drawn(source, isDark());
    if (source === undefined || known) return void setPicture(known);
    let current = true;
    onCleanup(() => {
      current = false;
    });
    void draw(source, isDark()).then((made) => current && setPicture(made));
  });

  const image = () => {
    const made = picture();
    return made && "address" in made ? made : undefined;
  };
  const problem = () => {
    const made = picture();
    return made && "problem" in made ? made.problem : undefined;
  };
  const Source = () => <Code lines={splitLines(props.source)} />;
  const Image = () => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <div class="diagram" tabindex="0">
      <img
        src={image()?.address}
        alt={props.source}
        style={{ "--width": `${image()?.width}px`, "aspect-ratio": `${image()?.width} / ${image()?.height}` }}
        onError={() => setPicture({ problem: "" })}
      />
    </div>
  );

  return (
    <Visual title={t("diagram.name")} source={props.source} code={<Source />} ready={!!image()} large={() => <Image />}>
      <Show when={image()} fallback={<Source />}>
        <Image />
      </Show>
      <Show when={problem() !== undefined}>
        <p class="diagram-problem">{t("diagram.failed", { reason: problem() ?? "" })}</p>
      </Show>
    </Visual>
  );
}
