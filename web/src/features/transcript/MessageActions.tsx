import ChevronLeft from "lucide-solid/icons/chevron-left";
import ChevronRight from "lucide-solid/icons/chevron-right";
import FileDiff from "lucide-solid/icons/file-diff";
import GitFork from "lucide-solid/icons/git-fork";
import Pencil from "lucide-solid/icons/pencil";
import { Show } from "solid-js";
import { t } from "../../i18n";
import type { Item } from "../../protocol/generated";
import { openChanges } from "../../state/changes";
import { Button } from "../../ui/Button";
import { fork, isRunning, move, withdraw } from "../rewind/branch";
import { createSender } from "./Cards";
import { useShared } from "./context";
import "../../i18n/later";

/** Under a message of the user's. */
export function MessageActions(props: { item: Item }) {
  const { session, rounds } = useShared();
  const send = createSender();
  return (
    <>
      <Show when={rounds(props.item.id).at(-1)}>
        {(round) => (
          <Button
            size="small"
            icon={FileDiff}
            label={t("rewind.showRound")}
            onClick={() => openChanges(session.view.workspace, { round: round().id })}
          />
        )}
      </Show>
      <Button
        size="small"
        icon={GitFork}
        label={t("branches.forkHere")}
        onClick={() => send(() => fork(session.view.id, props.item.id))}
      />
      <Button
        size="small"
        icon={Pencil}
        label={t(isRunning(session) ? "branches.stopAndEdit" : "branches.edit")}
        onClick={() => send(() => withdraw(session, props.item.id))}
      />
      <Siblings item={props.item} />
    </>
  );
}

/** Switches among the messages that other branches have in this one's place. */
export function Siblings(props: { item: Item }) {
  const { session } = useShared();
  const send = createSender();

  function Step(step: { to: "previous" | "next" }) {
    const item = () => (isRunning(session) ? undefined : props.item.siblings?.[step.to]);
    function go({ currentTarget: button }: { currentTarget: HTMLElement }) {
      const sibling = item();
      const edge = (selector: string) => button.closest(selector)?.getBoundingClientRect().top ?? 0;
      const top = edge("[data-row]") - edge(".conversation");
      const focus = `[data-step="${step.to}"]`;
      if (sibling) void send(() => move(session, { item: sibling, tip: true }, { item: sibling, top, focus }));
    }
    return (
      <Button
        size="small"
        icon={step.to === "next" ? ChevronRight : ChevronLeft}
        label={t(`branches.${step.to}`)}
        data-step={step.to}
        // Unlike a disabled button, it keeps the focus.
        aria-disabled={!item()}
        onClick={go}
      />
    );
  }

  return (
    <Show when={props.item.siblings}>
      {(siblings) => (
        <span class="siblings">
          <Step to="previous" />
          <span title={t("branches.position", { index: siblings().index, count: siblings().count })}>
            {siblings().index}/{siblings().count}
          </span>
          <Step to="next" />
        </span>
      )}
    </Show>
  );
}
