import { createEffect, createMemo, For, lazy, Match, on, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import type { Call, Item } from "../../protocol/generated";
import { CopyButton } from "../../ui/CopyButton";
import { Lazy } from "../../ui/Lazy";
import { Code, splitLines } from "../code/Code";
import { languageOfPath } from "../code/languages";
import { Styled } from "../code/Styled";
import { ReadAloud } from "../voice/ReadAloud";
import { createFollow } from "./follow";
import { entries, groupMatches, splitNote } from "./output";
import { Path } from "./paths";

const Proposal = lazy(() => import("../schedules/Proposal"));

const as = <T extends Call["type"]>(call: Call | undefined, type: T) =>
  call?.type === type ? (call as Extract<Call, { type: T }>) : undefined;

/** What a call asks for, where that is more than its one line says. */
export function CallInput(props: { call?: Call; wrap?: boolean }) {
  return (
    <Switch>
      <Match when={as(props.call, "shell")}>
        {(call) => (
          <div class="command">
            <Code lines={splitLines(call().command)} language="shellscript" wrap />
            <CopyButton label={t("transcript.copyCommand")} text={() => call().command} />
          </div>
        )}
      </Match>
      <Match when={as(props.call, "write")}>
        {(call) => (
          <Code
            lines={splitLines(call().content)}
            language={languageOfPath(call().path)}
            number={(index) => index + 1}
            wrap={props.wrap}
          />
        )}
      </Match>
      <Match when={as(props.call, "edit")}>
        {(call) => (
          <Code
            lines={call().diff.map((line) => (line.change === "gap" ? "" : line.text))}
            language={languageOfPath(call().path)}
            number={call().diff.some((line) => line.line) ? (index) => call().diff[index]?.line : undefined}
            change={(index) => call().diff[index]?.change}
            wrap
          />
        )}
      </Match>
      <Match when={as(props.call, "script")}>
        {(call) => <Code lines={splitLines(call().code)} language="javascript" wrap={props.wrap} />}
      </Match>
      <Match when={as(props.call, "artifact")}>
        {(call) => <Code lines={splitLines(call().source)} language="html" wrap />}
      </Match>
      <Match when={props.wrap && as(props.call, "browse")?.subject}>
        {(subject) => <Code lines={splitLines(subject())} wrap />}
      </Match>
      <Match when={as(props.call, "comment")?.reply}>{(reply) => <Note text={reply()} />}</Match>
      <Match when={as(props.call, "speak")}>
        {(call) => (
          <div class="spoken">
            <p>{call().text}</p>
            <ReadAloud text={() => call().text} />
          </div>
        )}
      </Match>
      <Match when={as(props.call, "schedule")}>
        {(call) => (
          <Lazy>
            <Proposal prompt={call().prompt} timing={call().timing} />
          </Lazy>
        )}
      </Match>
      <Match when={as(props.call, "other")}>
        {(call) => <Code lines={splitLines(call().input)} language="jsonc" wrap />}
      </Match>
    </Switch>
  );
}

/** What came of a call. */
export function CallOutput(props: { item: Item }) {
  const call = () => props.item.call;
  const within = () => (as(call(), "grep") ?? as(call(), "find") ?? as(call(), "list"))?.path;
  const parts = createMemo(() => splitNote(props.item.text));
  const done = (...types: Call["type"][]) => props.item.status === "done" && types.some((type) => as(call(), type));
  return (
    <>
      <Switch
        fallback={<Note text={t(props.item.status === "running" ? "transcript.working" : "transcript.noOutput")} />}
      >
        <Match when={props.item.unrun}>
          <Note text={t("transcript.unrun")} />
        </Match>
        <Match when={done("write", "edit", "comment", "schedule") || (done("read") && props.item.images)}>{null}</Match>
        <Match when={done("speak")}>
          <Note text={props.item.text} />
        </Match>
        <Match when={done("read") && as(call(), "read")}>
          {(read) => (
            <Code
              lines={splitLines(parts().body)}
              language={languageOfPath(read().path)}
              number={(index) => read().line + index}
            />
          )}
        </Match>
        <Match when={done("grep", "find", "list") && entries(props.item.text).length === 0}>
          <Note text={t("transcript.nothingFound")} />
        </Match>
        <Match when={done("grep")}>
          <Matches text={props.item.text} within={within()} />
        </Match>
        <Match when={done("find", "list")}>
          <ul class="entries">
            <For each={entries(props.item.text)}>
              {(entry) => (
                <li>
                  <Path path={entry} within={within()} />
                </li>
              )}
            </For>
          </ul>
        </Match>
        <Match when={props.item.text}>
          <Terminal text={parts().body} atEnd={props.item.status !== "done"} />
        </Match>
      </Switch>
      <Show when={parts().note}>{(note) => <Note text={note()} />}</Show>
    </>
  );
}

const Note = (props: { text: string }) => <p class="panel-note">{props.text}</p>;

function Matches(props: { text: string; within?: string }) {
  return (
    <div class="matches">
      <For each={groupMatches(props.text)}>
        {(file) => (
          <>
            <p>
              <Path path={file.path} line={file.lines.find(({ hit }) => hit)?.line} within={props.within} />
            </p>
            <Code
              lines={file.lines.map((line) => line.text)}
              language={languageOfPath(file.path)}
              number={(index) => file.lines[index]?.line}
              wrap
            />
          </>
        )}
      </For>
    </div>
  );
}

/** `atEnd` starts at the last line, which is what matters of output that is live or has failed. */
function Terminal(props: { text: string; atEnd: boolean }) {
  const text = createMemo(() => props.text.trimEnd());
  const follow = createFollow(props.atEnd);
  createEffect(on(text, () => follow.following() && requestAnimationFrame(follow.settle)));
  return (
    <pre class="terminal" ref={follow.attach}>
      <Styled text={text()} />
    </pre>
  );
}
