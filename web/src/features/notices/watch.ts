// Shows the hub's notices while a page is open. worker/sw.ts shows those that come by push.
import { createEffect, createMemo, on, onCleanup } from "solid-js";
import { t } from "../../i18n";
import { call, onNotification } from "../../protocol/connection";
import type { HubNotice } from "../../protocol/generated";
import { inbox } from "../../state/inbox";
import { showSession } from "../../state/navigation";
import { worker } from "../offline/worker";
import { choices, pushes, shows } from "./choices";
import { lookedAt, watchPresence } from "./presence";
import { watchPush } from "./push";
import { play } from "./sound";

/** The sessions that have something for the user, of the kinds that are switched on. */
function counted(): string[] {
  const idsOf = (kind: HubNotice["kind"]) => inbox[kind]().map(({ id }) => id);
  return choices().kinds.flatMap((kind) => idsOf(kind).filter((id) => kind !== "finished" || id !== lookedAt()));
}

export const noticeCount = () => counted().length;

/** By session, those that were made without the service worker. */
const own = new Map<string, Notification>();

async function show({ id, kind, session, title, text }: HubNotice) {
  const isOwn = await call("notice.confirm", { id }).then(
    () => true,
    // A page that was frozen is too late: the notice has come by push.
    () => !pushes(),
  );
  if (!isOwn || session === lookedAt()) return;
  const silent = (choices().sound && play(kind)) || null;
  if (!shows()) return;
  const heading = t(`notices.title.${kind}`, { title: title || t("frame.untitled") });
  const [tag, icon, badge] = [session ?? id, "icons/192.png", "icons/badge.png"];
  const options = { body: text, tag, renotify: true, silent, icon, badge, data: { session } };
  // Android has no other way.
  const registration = worker();
  if (registration) return registration.showNotification(heading, options);
  const shown = new Notification(heading, options);
  own.set(tag, shown);
  shown.onclick = () => {
    focus();
    if (session) showSession(session);
  };
}

async function withdraw(tag: string) {
  own.get(tag)?.close();
  own.delete(tag);
  if (shows()) for (const shown of (await worker()?.getNotifications({ tag })) ?? []) shown.close();
}

export function watchNotices() {
  watchPresence();
  watchPush();
  // Where the browser refuses, the count and the Inbox still tell.
  onCleanup(onNotification(({ method, params }) => method === "hub.notice" && show(params).catch(() => {})));

  const onTap = ({ data }: MessageEvent<{ session?: string }>) => data.session && showSession(data.session);
  navigator.serviceWorker?.addEventListener("message", onTap);
  onCleanup(() => navigator.serviceWorker?.removeEventListener("message", onTap));

  // What is looked at here, or has been dealt with on any device, is no news any more.
  createEffect(on([createMemo(lookedAt), worker], ([session]) => session && withdraw(session)));
  createEffect(on(counted, (now, before) => before?.filter((id) => !now.includes(id)).forEach(withdraw)));

  const count = createMemo(noticeCount);
  const setBadge = (count: number) => navigator.setAppBadge?.(count).catch(() => {});
  createEffect(() => setBadge(count()));
  onCleanup(() => setBadge(0));
}
