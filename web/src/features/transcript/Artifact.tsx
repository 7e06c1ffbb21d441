import Download from "lucide-solid/icons/download";
import { createMemo, createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Item } from "../../protocol/generated";
import { isDark } from "../../state/appearance";
import { Button } from "../../ui/Button";
import { saveFile } from "../../ui/download";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toastProblem } from "../../ui/toast";
import { Code, splitLines } from "../code/Code";
import { slugOf } from "../markdown/address";
import { ArtifactFrame } from "../visuals/ArtifactFrame";
import { isSvg, pageOf } from "../visuals/page";
import { Visual } from "../visuals/Visual";
import { useShared } from "./context";

const [LOWEST, USUAL, HIGHEST] = [48, 352, 900];

/** So that a row that scrolls back into view has its height at once. */
const heights = new Map<string, number>();

export default function Artifact(props: { item: Item }) {
  const params = { session: useShared().view.id, item: props.item.id };
  const key = JSON.stringify(params);
  const [height, setHeight] = createSignal(heights.get(key) ?? USUAL);
  const fit = (content: number) => heights.set(key, setHeight(Math.min(Math.max(content, LOWEST), HIGHEST)));

  const whole = createLoad(async () => {
    const { call: made } = props.item.truncated ? await call("item.read", params) : props.item;
    return made?.type === "artifact" ? made.source : "";
  });
  const source = () => whole.value() ?? "";
  const title = createMemo(
    () => (props.item.call?.type === "artifact" && props.item.call.title.trim()) || t("artifact.name"),
  );

  async function download() {
    const [text, ending] = isSvg(source()) ? [source().trim(), "svg"] : [await pageOf(source(), isDark()), "html"];
    saveFile(new Blob([text]), `${slugOf(title()).slice(0, 80) || "artifact"}.${ending}`);
  }

  return (
    <div class="artifact" data-item={props.item.id}>
      <Visual
        title={title()}
        source={source()}
        code={<Code lines={splitLines(source())} language={isSvg(source()) ? "xml" : "html"} wrap />}
        ready={!!source()}
        actions={
          <Show when={source()}>
            <Button
              size="small"
              icon={Download}
              label={t("artifact.download")}
              onClick={() => download().catch(toastProblem)}
            />
          </Show>
        }
        large={(close) => <ArtifactFrame title={title()} source={source()} onEscape={close} />}
      >
        <div style={{ "min-height": `${height()}px` }}>
          <Loaded load={whole}>
            {(text) => <ArtifactFrame title={title()} source={text()} height={height()} onHeight={fit} />}
          </Loaded>
        </div>
      </Visual>
    </div>
  );
}
