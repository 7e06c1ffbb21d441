import { openSearchPanel } from "@codemirror/search";
import { EditorView } from "@codemirror/view";
import ExternalLink from "lucide-solid/icons/external-link";
import MessageSquarePlus from "lucide-solid/icons/message-square-plus";
import Pencil from "lucide-solid/icons/pencil";
import TextSearch from "lucide-solid/icons/text-search";
import { createEffect, createMemo, createSignal, Match, on, onCleanup, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { hostOf } from "../../protocol/hosts";
import { actions, canPerform, perform } from "../../state/actions";
import { paneActive, setFileCommands, setWanted, wanted } from "../../state/panes";
import { watchPath } from "../../state/watch";
import { Button } from "../../ui/Button";
import { keyLabel } from "../../ui/keys";
import { narrow, touch } from "../../ui/media";
import { Segmented } from "../../ui/Segmented";
import { toast } from "../../ui/toast";
import { CommentForm, type Quote, startComment } from "../comments/CommentForm";
import { createComments } from "../comments/comments";
import { bufferFor } from "./buffer";
import { DiskBar } from "./DiskBar";
import { Bytes, hasBytesPreview, Isolated, Unshown } from "./previews";
import { Rendered } from "./Rendered";
import { Source } from "./Source";
import "./editor.css";

function previewFor(path: string) {
  if (/\.(md|markdown|mdx)$/i.test(path)) return "markdown";
  if (/\.html?$/i.test(path)) return "html";
  return /\.svg$/i.test(path) ? "svg" : undefined;
}

/** A file's tab. */
export default function FileView(props: { id: string; workspace: string }) {
  let body!: HTMLDivElement;
  const { id, workspace } = props;
  const buffer = bufferFor(id, workspace);
  const { view, path, disk } = buffer;
  watchPath(workspace, path, buffer.read);
  const all = createComments(workspace);
  const comments = createMemo(() => all.list().filter((one) => one.path === path() && one.state !== "resolved"));
  const [renderedQuote, setRenderedQuote] = createSignal<Quote>();

  const shown = createMemo(() => {
    const file = disk();
    if (!buffer.dirty()) {
      if (!file || buffer.failure()?.code === "notFound") return undefined;
      if (hasBytesPreview(file)) return "bytes";
      if (file.kind === "binary" || file.kind === "large") return "unshown";
    }
    return (!buffer.source() && previewFor(path())) || "source";
  });
  const isText = () => Boolean(shown()) && shown() !== "bytes" && shown() !== "unshown";
  const selected = createMemo(() =>
    shown() === "source" ? !buffer.state().selection.main.empty : Boolean(renderedQuote()),
  );
  const lineAt = (place: number) => view.state.doc.lineAt(place).number;
  const focus = () =>
    touch() || body.querySelector<HTMLElement>(".cm-content, .rendered")?.focus({ preventScroll: true });

  function showSource() {
    buffer.setSource(true);
    view.focus();
  }

  function edit() {
    if (buffer.setEditing((now) => !now)) showSource();
  }

  function offerEdit({ target }: InputEvent) {
    if (target === view.contentDOM && canPerform("editFile") && !buffer.editing()) toast(t("editor.editFirst"));
  }

  function find() {
    showSource();
    openSearchPanel(view);
  }

  function comment() {
    const { from, to } = view.state.selection.main;
    startComment(id, renderedQuote() ?? { quote: view.state.sliceDoc(from, to), line: lineAt(from) });
  }

  const external = () => call("file.edit", { workspace, path: path(), line: lineAt(view.state.selection.main.head) });

  createEffect(() =>
    setFileCommands({
      save: buffer.writable() ? buffer.save : undefined,
      edit: buffer.writable() && isText() ? edit : undefined,
      find: isText() ? find : undefined,
      comment: selected() ? comment : undefined,
      external: disk() && !hostOf(workspace) ? external : undefined,
    }),
  );
  onCleanup(() => setFileCommands({}));

  // Someone who is going through the tree or the results of a search keeps their place there.
  const loaded = createMemo(() => Boolean(shown()));
  createEffect(
    on([loaded, paneActive], () => paneActive() && !document.activeElement?.closest(".sidebar, .pane") && focus()),
  );

  createEffect(
    on([wanted, loaded], ([place]) => {
      if (place?.id !== id || !loaded()) return;
      setWanted();
      buffer.setSource(true);
      if (place.edit) buffer.setEditing(true);
      // The editor is in the page only once this update is over.
      queueMicrotask(() => {
        const { from } = view.state.doc.line(Math.min(place.line, view.state.doc.lines));
        view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
        focus();
      });
    }),
  );

  return (
    <>
      <div class="file-bar">
        <span class="truncate" title={path()}>
          {path()}
        </span>
        <Show when={disk()?.kind === "text" && isText() && !disk()?.editable}>
          <span class="badge">{t("editor.readOnly")}</span>
        </Show>
        <Show when={isText() && previewFor(path())}>
          <Segmented
            label={t("editor.view")}
            values={[false, true]}
            value={buffer.source()}
            name={(source) => t(source ? "editor.source" : "editor.preview")}
            onChange={buffer.setSource}
          />
        </Show>
        <Show when={canPerform("editFile")}>
          <Button variant="ghost" icon={Pencil} aria-pressed={buffer.editing()} onClick={edit}>
            {t("editor.edit")}
          </Button>
        </Show>
        <Show when={buffer.writable() && buffer.dirty()}>
          <Button
            variant="primary"
            disabled={buffer.stale()}
            aria-busy={buffer.saving()}
            onClick={() => perform("saveFile")}
          >
            {t("common.save")}
          </Button>
        </Show>
        <Show when={isText()}>
          <Button icon={TextSearch} label={t("action.findInFile")} onClick={find} />
        </Show>
        {/* It opens on the hub's machine, and a phone needs the room for the file's name. */}
        <Show when={canPerform("external") && !(narrow() && touch())}>
          <Button icon={ExternalLink} label={t("action.external")} onClick={() => perform("external")} />
        </Show>
      </div>
      <DiskBar buffer={buffer} />
      <div ref={body} class="file-body" onBeforeInput={offerEdit}>
        <Switch fallback={buffer.failure() ? undefined : <p class="blank slow">{t("common.loading")}</p>}>
          <Match when={shown() === "source"}>
            <Source buffer={buffer} comments={comments()} />
          </Match>
          <Match when={shown() === "markdown"}>
            <Rendered
              workspace={workspace}
              path={path()}
              text={buffer.doc().toString()}
              comments={comments()}
              onSelect={setRenderedQuote}
            />
          </Match>
          <Match when={shown() === "html" || shown() === "svg"}>
            <Isolated path={path()} text={buffer.doc().toString()} svg={shown() === "svg"} />
          </Match>
          <Match when={shown() === "bytes" && disk()}>
            {(file) => <Bytes workspace={workspace} path={path()} file={file()} />}
          </Match>
          <Match when={shown() === "unshown" && disk()}>
            {(file) => <Unshown workspace={workspace} path={path()} file={file()} />}
          </Match>
        </Switch>
        <Show when={selected()}>
          <Button
            class="file-comment"
            icon={MessageSquarePlus}
            onMouseDown={(event) => event.preventDefault()}
            onClick={comment}
          >
            {t("comments.add")}
            <span aria-hidden="true">
              <kbd>{touch() ? "" : keyLabel(actions.comment.keys ?? "")}</kbd>
            </span>
          </Button>
        </Show>
      </div>
      <CommentForm tab={id} workspace={workspace} path={path()} comments={all.list()} onDone={focus} />
    </>
  );
}
