import { lazy, Match, Show, Switch } from "solid-js";
import { Composer } from "../features/composer/Composer";
import { ExtensionDock } from "../features/extension-ui/ExtensionDock";
import { ModelNotice } from "../features/models/ModelNotice";
import { SafetyNotices } from "../features/safety/SafetyNotices";
import { Transcript } from "../features/transcript/Transcript";
import { t } from "../i18n";
import { away } from "../protocol/connection";
import { explain } from "../protocol/problem";
import { perform } from "../state/actions";
import { createUndecided, showsFirstRun } from "../state/firstRun";
import { isUp, shownHost } from "../state/hosts";
import type { Chat } from "../state/session/chat";
import { Blank } from "../ui/Blank";
import { Button } from "../ui/Button";
import { Lazy } from "../ui/Lazy";
import { FindBar } from "./later";
import { RuntimeNotice } from "./RuntimeNotice";

const FirstRun = lazy(() => import("../features/providers/FirstRun"));
const FileNotices = lazy(() => import("../features/recovery/FileNotices"));

export function ChatView(props: { chat: Chat }) {
  const view = () => props.chat.session()?.view;
  const troubled = () => view()?.deleted || view()?.folderGone || Boolean(view()?.damage.length);
  const undecided = createUndecided(props.chat);
  return (
    <>
      <div class="chat-transcript">
        <Show when={props.chat.session()?.reader.finding() && props.chat.session()}>
          {(session) => (
            <Lazy>
              <FindBar session={session()} />
            </Lazy>
          )}
        </Show>
        <Switch fallback={<p class="blank slow">{t("common.loading")}</p>}>
          <Match when={props.chat.failure()}>
            {(failure) => (
              <Blank title={t("frame.openFailed")} text={explain(failure())}>
                <Show
                  when={props.chat.session()}
                  fallback={<Button onClick={() => perform("folder")}>{t("action.folder")}</Button>}
                >
                  {(session) => (
                    <>
                      <Button onClick={() => session().subscribe()}>{t("common.retry")}</Button>
                      <Button onClick={() => perform("close")}>{t("action.close")}</Button>
                    </>
                  )}
                </Show>
              </Blank>
            )}
          </Match>
          <Match when={(away() || !isUp(shownHost())) && !props.chat.session()?.loaded()}>
            <p class="blank">{t("offline.noTranscript")}</p>
          </Match>
          <Match when={showsFirstRun(props.chat)}>
            <Lazy>
              <FirstRun chat={props.chat} />
            </Lazy>
          </Match>
          <Match when={props.chat.session()}>
            {(session) => <Transcript session={session()} greets={!undecided()} />}
          </Match>
        </Switch>
      </div>
      <div class="chat-dock">
        <Show when={!shownHost()}>
          <RuntimeNotice />
        </Show>
        <Show when={troubled() && props.chat.session()}>
          {(session) => (
            <Lazy>
              <FileNotices session={session()} />
            </Lazy>
          )}
        </Show>
        <ModelNotice chat={props.chat} />
        <SafetyNotices chat={props.chat} />
        <ExtensionDock chat={props.chat} />
        <Composer chat={props.chat} />
        <ExtensionDock chat={props.chat} below />
      </div>
    </>
  );
}
