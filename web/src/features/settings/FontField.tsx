import { createUniqueId, For } from "solid-js";
import { t } from "../../i18n";
import { appearance, family, setAppearance } from "../../state/appearance";
import { literal } from "../../ui/literal";

const fonts = {
  sans: { own: "Inter", common: ["system-ui", "serif", "Arial", "Georgia", "Verdana", "Noto Sans", "DejaVu Sans"] },
  mono: { own: "JetBrains Mono", common: ["monospace", "Menlo", "Consolas", "Fira Code", "DejaVu Sans Mono"] },
};

/** A page cannot list the fonts. One that is there makes a text equally wide whatever comes after it. */
function isInstalled(name: string): boolean {
  const canvas = document.createElement("canvas").getContext("2d");
  const [first, second] = ["monospace", "serif"].map((fallback) => {
    if (canvas) canvas.font = `16px ${family(name)}, ${fallback}`;
    return canvas?.measureText("illimitable").width;
  });
  return first === second;
}

export function FontField(props: { kind: "sans" | "mono" }) {
  const id = createUniqueId();
  const name = () => appearance()[props.kind];
  return (
    <label class="form-row" data-wrap>
      <span>
        {t(`device.font.${props.kind}`)}
        <small>{t(!name() || isInstalled(name()) ? "device.font.hint" : "device.font.missing")}</small>
      </span>
      <input
        class="field"
        style={{ flex: "1 1 10rem", "font-family": `var(--font-${props.kind})` }}
        type="text"
        list={id}
        {...literal}
        placeholder={fonts[props.kind].own}
        ref={(field) => {
          // Set once, so that a space at the end stays while the name is being typed.
          field.value = name();
        }}
        onInput={(event) => setAppearance({ [props.kind]: event.currentTarget.value.trim() })}
      />
      <datalist id={id}>
        <For each={fonts[props.kind].common.filter(isInstalled)}>{(one) => <option value={one} />}</For>
      </datalist>
    </label>
  );
}
