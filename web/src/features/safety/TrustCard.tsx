import BookOpen from "lucide-solid/icons/book-open";
import FileCode from "lucide-solid/icons/file-code";
import FolderPlus from "lucide-solid/icons/folder-plus";
import LockOpen from "lucide-solid/icons/lock-open";
import Plug from "lucide-solid/icons/plug";
import Puzzle from "lucide-solid/icons/puzzle";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { createMemo, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Claim, Workspace } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { renewOptions } from "../../state/navigation";
import { learnWorkspace, readWorkspace } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { toastProblem } from "../../ui/toast";
import { askLater } from "./trust";
import "./trust.css";

const icons = {
  code: FileCode,
  instructions: BookOpen,
  permission: LockOpen,
  root: FolderPlus,
  extension: Puzzle,
  server: Plug,
};

const hasText = ({ kind, detail }: Claim) => ["code", "instructions", "server"].includes(kind) && detail !== "";

function meaning({ kind, detail }: Claim) {
  if (kind === "root" && detail === "read-only") return t("trust.readOnlyRoot");
  return t(kind === "extension" && detail === "on" ? "trust.extensionOn" : `trust.${kind}`);
}

function ClaimView(props: { claim: Claim }) {
  const { kind, name, detail, changed } = props.claim;
  return (
    <li>
      <div>
        <Dynamic component={icons[kind]} />
        <code>{kind === "permission" ? `${name}: ${detail}` : name}</code>
        <Show when={changed}>
          <span class="badge" data-tone="warning">
            {t("trust.changed")}
          </span>
        </Show>
        <small>{meaning(props.claim)}</small>
      </div>
      <Show when={hasText(props.claim)}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
        <pre tabindex="0">{detail.trimEnd()}</pre>
      </Show>
    </li>
  );
}

export default function TrustCard(props: { workspace: Workspace }) {
  const first = props.workspace.version;
  const version = createMemo(() => props.workspace.version);
  // One-line claims come first, where no file's text can push them out of sight.
  const claims = () => props.workspace.claims.toSorted((a, b) => Number(hasText(a)) - Number(hasText(b)));
  const mayBeCut = () =>
    claims().some(({ kind, detail }) => kind !== "server" && (detail.length > 1000 || detail.split("\n").length >= 40));

  async function trust(version: string) {
    const workspace = props.workspace.id;
    try {
      learnWorkspace(await call("workspace.trust", { workspace, version }));
      renewOptions();
    } catch (problem) {
      if (asProblem(problem).code !== "conflict") throw problem;
      await readWorkspace(workspace);
    }
  }

  return (
    <Card tone="ask" icon={ShieldQuestionMark} title={t("trust.title")}>
      <p>{t("trust.text")}</p>
      <Show when={version() !== first}>
        <p class="claims-changed" role="alert">
          {t("trust.changedSince")}
        </p>
      </Show>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <ul class="claims" aria-label={t("trust.claims")} tabindex="0">
        <For each={claims()}>{(claim) => <ClaimView claim={claim} />}</For>
      </ul>
      <Show when={mayBeCut()}>
        <p>{t("trust.startOnly")}</p>
      </Show>
      <div class="card-actions">
        {/* A new button for new claims, so that a click that began on the old ones trusts nothing. */}
        <Show when={version()} keyed>
          {(seen) => (
            <Button variant="primary" onClick={(event) => event.detail < 2 && trust(seen).catch(toastProblem)}>
              {t("trust.yes")}
            </Button>
          )}
        </Show>
        <Button onClick={askLater}>{t("trust.notNow")}</Button>
      </div>
    </Card>
  );
}
