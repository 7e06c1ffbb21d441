import RefreshCw from "lucide-solid/icons/refresh-cw";
import ZoomIn from "lucide-solid/icons/zoom-in";
import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { ElementBox, PageCapture, PageView } from "../../protocol/generated";
import { post } from "../../protocol/http";
import { explain } from "../../protocol/problem";
import { closeOverlay } from "../../state/overlay";
import { showChat } from "../../state/panes";
import { draftFor } from "../../state/session/draft";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { toastProblem } from "../../ui/toast";
import { Attachments } from "../composer/Attachments";
import { upload } from "../composer/upload";
import { shareOf } from "./pointer";
import "../../i18n/later";
import "../composer/composer.css";
import "./browser.css";

/** A crop shows this many of the page's pixels around its element. */
const MARGIN = 8;

function crop(image: HTMLImageElement, page: PageCapture, box: ElementBox): File {
  const scale = image.naturalWidth / page.width;
  const [left, top] = [Math.max(0, box.x - MARGIN), Math.max(0, box.y - MARGIN)];
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil((Math.min(page.width, box.x + box.width + MARGIN) - left) * scale);
  canvas.height = Math.ceil((Math.min(page.height, box.y + box.height + MARGIN) - top) * scale);
  canvas.getContext("2d")?.drawImage(image, -Math.round(left * scale), -Math.round(top * scale));
  // At once, so that a message that is sent next waits for it.
  const bytes = Uint8Array.from(atob(canvas.toDataURL().split(",")[1] ?? ""), (letter) => letter.charCodeAt(0));
  return new File([bytes], `${box.label}.png`);
}

type Props = { session: string; workspace: string; view?: PageView };

function Elements(props: Props & { page: PageCapture; zoomed: boolean; onFailure: (problem: unknown) => void }) {
  let image!: HTMLImageElement;
  const { page, session, workspace } = props;
  const draft = draftFor(session);
  const [active, setActive] = createSignal(-1);
  const [underWay, setUnderWay] = createSignal<number[]>([]);
  const keyOf = (index: number) => `${page.id}/${index}`;
  const chipOf = (index: number) => draft.attachments().find(({ element }) => element?.key === keyOf(index));
  const isPicked = (index: number) => underWay().includes(index) || Boolean(chipOf(index));

  function under(event: MouseEvent): number {
    const share = shareOf(event, image);
    const [x, y] = [share.x * page.width, share.y * page.height];
    return page.elements.findLastIndex(
      (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
    );
  }

  async function toggle(index: number) {
    const [box, chip] = [page.elements[index], chipOf(index)];
    if (chip) return draft.detach(chip.id);
    if (!box || isPicked(index)) return;
    const known = { key: keyOf(index), label: box.label, url: page.url, workspace };
    const about = async () => ({
      ...known,
      ...(await call("browser.pick", { session, capture: page.id, element: index })),
    });
    setUnderWay((all) => [...all, index]);
    await upload(crop(image, page, box), draft, props.onFailure, about);
    setUnderWay((all) => all.filter((one) => one !== index));
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (step) {
      setActive((now) => Math.max(0, Math.min(page.elements.length - 1, now + step)));
      document.getElementById("pointing-active")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (event.key === "Enter" || event.key === " ") void toggle(active());
    else return;
    event.preventDefault();
  }

  const percent = (length: number, whole: number) => `${(100 * length) / whole}%`;
  const outlined = () => [...page.elements.keys()].filter((index) => index === active() || isPicked(index));
  return (
    <div
      class="pointing-page"
      role="listbox"
      tabindex="0"
      aria-label={t("browser.pick.elements")}
      aria-multiselectable="true"
      aria-activedescendant={active() < 0 ? undefined : "pointing-active"}
      style={{ width: `${page.width}px`, "max-width": props.zoomed ? undefined : "100%" }}
      ref={(element) => queueMicrotask(() => element.focus({ preventScroll: true }))}
      onPointerMove={(event) => event.pointerType === "touch" || setActive(under(event))}
      onPointerLeave={() => setActive(-1)}
      onClick={(event) => toggle(under(event))}
      onKeyDown={onKeyDown}
    >
      <img ref={image} src={`data:${page.image.mimeType};base64,${page.image.data}`} alt="" draggable={false} />
      <For each={outlined()}>
        {(index) => {
          const { label, x, y, width, height } = page.elements[index] as ElementBox;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus
            <div
              id={index === active() ? "pointing-active" : undefined}
              role="option"
              aria-selected={isPicked(index)}
              data-at-top={y < 40 || undefined}
              data-at-right={x > page.width * 0.7 || undefined}
              style={{
                left: percent(x, page.width),
                top: percent(y, page.height),
                width: percent(width, page.width),
                height: percent(height, page.height),
              }}
            >
              <code>{label}</code>
            </div>
          );
        }}
      </For>
    </div>
  );
}

/** Without a view, it shows the agent's page as it is. */
export function ElementPicker(props: Props) {
  let stage: HTMLDivElement | undefined;
  const [page, setPage] = createSignal<PageCapture>();
  const [failure, setFailure] = createSignal<string>();
  const [zoomed, setZoomed] = createSignal(false);
  const capturing = () => !page() && !failure();
  // A pick may fail after the dialog has been closed.
  const fail = (problem: unknown) => (stage?.isConnected ? void setFailure(explain(problem)) : toastProblem(problem));

  function capture() {
    setPage();
    setFailure();
    // Over HTTP, since a whole page's picture would hold up the socket.
    post("browser.capture", { session: props.session, view: props.view }).then(setPage, fail);
  }
  capture();

  function finish() {
    closeOverlay();
    showChat();
    if (!touch()) document.getElementById("message")?.focus();
  }

  return (
    <Dialog label={t("action.pickElement")} variant="full" onClose={closeOverlay}>
      <div class="browser-bar">
        <h2>{t("action.pickElement")}</h2>
        <span class="truncate">{page()?.url ?? props.view?.url}</span>
        <Button
          icon={ZoomIn}
          label={t("browser.pick.zoom")}
          aria-pressed={zoomed()}
          onClick={() => setZoomed(!zoomed())}
        />
        <Button icon={RefreshCw} label={t("browser.pick.again")} disabled={capturing()} onClick={capture} />
        <Button variant="primary" onClick={finish}>
          {t("browser.pick.done")}
        </Button>
      </div>
      <Show when={failure()}>
        {(text) => (
          <div class="browser-notices">
            <Notice level="error" text={text()}>
              <Button onClick={capture}>{t("browser.pick.again")}</Button>
            </Notice>
          </div>
        )}
      </Show>
      <div class="pointing-stage" ref={stage}>
        <Show when={page()} keyed>
          {(page) => <Elements {...props} page={page} zoomed={zoomed()} onFailure={fail} />}
        </Show>
        <Show when={capturing()}>
          <p class="blank" role="status">
            {t("browser.pick.capturing")}
          </p>
        </Show>
      </div>
      <div class="pointing-chips" data-hint={t(touch() ? "browser.pick.touchHint" : "browser.pick.hint")}>
        <Attachments draft={draftFor(props.session)} />
      </div>
    </Dialog>
  );
}
