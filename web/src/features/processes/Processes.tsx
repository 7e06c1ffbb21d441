import ArrowUpRight from "lucide-solid/icons/arrow-up-right";
import { createSignal, For, onCleanup } from "solid-js";
import { host as editor } from "../../host";
import { t } from "../../i18n";
import { useHost, useHostCall } from "../../state/hostScope";
import { closeOverlay } from "../../state/overlay";
import { SessionLink } from "../../state/SessionLink";
import { folderName } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { formatDuration } from "../../ui/format";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Rows } from "../../ui/Rows";
import { PerHost } from "../hosts/PerHost";
import "./processes.css";

/** Of every workspace, since they share the machine's ports. */
function List() {
  const [host, call] = [useHost(), useHostCall()];
  const list = createLoad(() => call("process.list", {}), 1500);
  const [now, setNow] = createSignal(Date.now());
  const clock = setInterval(() => setNow(Date.now()), 1000);
  onCleanup(() => clearInterval(clock));
  const age = (since: number) => formatDuration(1000 * Math.max(1, Math.round((now() - since) / 1000)));

  return (
    <Loaded load={list}>
      {(known) => (
        <Rows label={t("processes.title")} each={known().processes} empty={t("processes.none")}>
          {(process) => {
            const [ending, setEnding] = createSignal(false);
            async function end() {
              setEnding(true);
              await list.after(call("process.end", { id: process.id }));
              setEnding(false);
            }
            return (
              <>
                <div>
                  <code title={process.command}>{process.command}</code>
                  <p>
                    <span class="badge" data-tone={process.sandboxed ? undefined : "warning"}>
                      {t(process.sandboxed ? "processes.sandboxed" : "processes.unsandboxed")}
                    </span>
                    <For each={process.ports}>
                      {(port) =>
                        host ? (
                          <span class="badge">:{port}</span>
                        ) : (
                          <a
                            class="badge"
                            data-tone="accent"
                            href={`http://${editor ? "localhost" : location.hostname}:${port}`}
                            target="_blank"
                            rel="noopener noreferrer"
                            aria-label={t("processes.open", { port: String(port) })}
                          >
                            :{port}
                            <ArrowUpRight />
                          </a>
                        )
                      }
                    </For>
                    <SessionLink id={process.session} title={process.cwd}>
                      {t("processes.in", { folder: folderName(process.cwd) })}
                    </SessionLink>
                    <span>{age(process.startedAt)}</span>
                  </p>
                </div>
                <Button size="small" disabled={ending()} onClick={end}>
                  {t("processes.end")}
                </Button>
              </>
            );
          }}
        </Rows>
      )}
    </Loaded>
  );
}

export function Processes() {
  return (
    <Form title={t("processes.title")} class="processes" onClose={closeOverlay}>
      <PerHost>
        <List />
      </PerHost>
    </Form>
  );
}
