import { type JSX, Show } from "solid-js";
import { t } from "../i18n";
import type { State } from "../protocol/generated";
import { placeSession, sessionId, sessionUrl, showSession } from "./navigation";

export function StateMark(props: { state?: State; unread?: boolean }) {
  const shown = () => (props.state && props.state !== "idle" ? props.state : props.unread && "unread");
  return (
    <Show when={shown()}>
      {(state) => (
        <span
          class={state() === "running" ? "spinner" : "state-dot"}
          data-state={state()}
          role="img"
          aria-label={t(`state.${state()}`)}
          title={t(`state.${state()}`)}
        />
      )}
    </Show>
  );
}

/** A real link, so that the browser can open it in a tab of its own. */
export function SessionLink(props: {
  id: string;
  title: string;
  workspace?: string;
  covered?: boolean;
  children: JSX.Element;
}) {
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { id, title, workspace } = props;
    if (workspace) placeSession({ id, title, workspace });
    showSession(id);
  }
  return (
    <a
      href={sessionUrl(props.id)}
      title={props.title}
      aria-current={props.id === sessionId() && !props.covered ? "page" : undefined}
      onClick={follow}
    >
      {props.children}
    </a>
  );
}
