import type { MarkedToken, Token, Tokens } from "marked";
import { type Accessor, createMemo, createSelector, Index, type JSX, Match, Switch, untrack } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../i18n";
import { CopyButton } from "../../ui/CopyButton";
import { Code, splitLines } from "../code/Code";
import { GrowingText } from "../code/GrowingText";
import { findLanguage } from "../code/languages";
import { decode } from "./address";
import { closeOpenMarks, streamParser } from "./blocks";
import { InlineCode, Link, Picture } from "./links";
import type { MathsToken } from "./maths";
import { LazyDiagram, LazyMaths } from "./visuals";
import "./markdown.css";

/** Never builds markup from the text: each token becomes an element that is chosen here. */
export function Markdown(props: { text: string; streaming?: boolean }) {
  const stream = streamParser();
  const tokens = createMemo(() => (props.streaming ? closeOpenMarks(stream(props.text)) : stream(props.text, true)));
  return (
    <div class="markdown">
      <Nodes tokens={tokens()} streaming={props.streaming} />
    </div>
  );
}

type Known = MarkedToken | MathsToken;
type Type = Known["type"];
type View<T extends Type> = (token: Accessor<Extract<Known, { type: T }>>, open: Accessor<boolean>) => JSX.Element;

/** Elements are kept by position and type, so a token that grows changes its element in place. */
export function Nodes(props: { tokens?: Token[]; streaming?: boolean; inItem?: boolean }) {
  // A selector, so that a delta to the last block wakes none of the others.
  const isGrowing = createSelector(() => (props.streaming ? (props.tokens?.length ?? 0) - 1 : -1));
  return (
    <Index each={props.tokens as Known[] | undefined}>
      {(token, index) => {
        // A list item's text turns into a paragraph when the list becomes loose; both are drawn alike.
        const type = createMemo(() => (props.inItem && token().type === "text" ? "paragraph" : token().type));
        const open = () => isGrowing(index);
        const node = createMemo(() => {
          const drawn = type();
          // The old view may run once more before it is replaced, and must not see a token of another type.
          const own = createMemo((last: Known) => (type() === drawn ? token() : last), untrack(token));
          return untrack(() => (views[drawn] as View<Type> | undefined)?.(own, open));
        });
        return <>{node()}</>;
      }}
    </Index>
  );
}

const views: { [T in Type]?: View<T> } = {
  text: (token) => <GrowingText text={decode(token().text)} />,
  escape: (token) => <GrowingText text={token().text} />,
  br: () => <br />,
  hr: () => <hr />,
  paragraph: (token) => (
    <p>
      <Nodes tokens={token().tokens} />
    </p>
  ),
  heading: (token) => (
    <Dynamic component={`h${token().depth}`}>
      <Nodes tokens={token().tokens} />
    </Dynamic>
  ),
  strong: (token) => (
    <strong>
      <Nodes tokens={token().tokens} />
    </strong>
  ),
  em: (token) => (
    <em>
      <Nodes tokens={token().tokens} />
    </em>
  ),
  del: (token) => (
    <del>
      <Nodes tokens={token().tokens} />
    </del>
  ),
  codespan: (token) => <InlineCode text={token().text} />,
  blockquote: (token, open) => (
    <blockquote>
      <Nodes tokens={token().tokens} streaming={open()} />
    </blockquote>
  ),
  checkbox: (token) => (
    <input
      type="checkbox"
      disabled
      checked={token().checked}
      aria-label={t(token().checked ? "markdown.taskDone" : "markdown.taskOpen")}
    />
  ),
  link: (token) => (
    <Link token={token()}>
      <Nodes tokens={token().tokens} />
    </Link>
  ),
  image: (token) => <Picture token={token()} />,
  list: (token, open) => <List token={token()} streaming={open()} />,
  table: (token) => <Table token={token()} />,
  code: (token, open) => <Fence token={token()} streaming={open()} />,
  maths: (token, open) => <LazyMaths token={token()} streaming={open()} />,
};

function List(props: { token: Tokens.List; streaming: boolean }) {
  return (
    <Dynamic
      component={props.token.ordered ? "ol" : "ul"}
      start={props.token.ordered ? Number(props.token.start) : undefined}
      data-loose={props.token.loose || undefined}
    >
      <Index each={props.token.items}>
        {(item, index) => (
          <li data-task={item().task || undefined}>
            <Nodes
              tokens={item().tokens}
              streaming={props.streaming && index === props.token.items.length - 1}
              inItem
            />
          </li>
        )}
      </Index>
    </Dynamic>
  );
}

function Cells(props: { cells: Tokens.TableCell[] }) {
  return (
    <tr>
      <Index each={props.cells}>
        {(cell) => (
          <Dynamic
            component={cell().header ? "th" : "td"}
            data-align={cell().align}
            data-prose={cell().text.length > 24 || undefined}
          >
            <Nodes tokens={cell().tokens} />
          </Dynamic>
        )}
      </Index>
    </tr>
  );
}

function Table(props: { token: Tokens.Table }) {
  return (
    <div class="table">
      <table>
        <thead>
          <Cells cells={props.token.header} />
        </thead>
        <tbody>
          <Index each={props.token.rows}>{(row) => <Cells cells={row()} />}</Index>
        </tbody>
      </table>
    </div>
  );
}

function Fence(props: { token: Tokens.Code; streaming: boolean }) {
  const name = createMemo(() => props.token.lang?.split(/[\s,:{]/)[0] ?? "");
  // A closing fence that has only half arrived would add a line and take it away again.
  const text = () => (props.streaming ? props.token.text.replace(/\n *`{1,2}$/, "") : props.token.text);
  const unfinished = () => props.streaming && !/\n *(`{3,}|~{3,})\s*$/.test(props.token.raw);
  const plain = () => (
    <div class="fence">
      <div class="fence-head">
        <span class="truncate">{name() || t("markdown.plainText")}</span>
        <CopyButton label={t("markdown.copyCode")} text={text} />
      </div>
      <Code lines={splitLines(text())} language={findLanguage(name())} streaming={props.streaming} />
    </div>
  );
  return (
    <Switch fallback={plain()}>
      <Match when={name().toLowerCase() === "mermaid"}>
        <LazyDiagram source={text()} unfinished={unfinished()} plain={plain} />
      </Match>
      <Match when={name() === "math" && !unfinished()}>
        <LazyMaths token={{ type: "maths", raw: text(), tex: text(), display: true }} streaming={false} />
      </Match>
    </Switch>
  );
}
