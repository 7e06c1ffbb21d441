import { createEffect, createMemo, on, onCleanup } from "solid-js";
import { createStore } from "solid-js/store";
import { onHost, phase } from "../protocol/connection";
import type { Settings, WriteSettings } from "../protocol/generated";
import { isUp, shownHost } from "./hosts";

const [byHost, setByHost] = createStore<Record<string, Pick<Settings, "enter" | "firstRun"> | undefined>>({});

/** The settings that the chat itself goes by, which are its host's. Undefined until they are known. */
export const preferences = () => byHost[shownHost()];

export const writeSettings = async (host: string, changes: WriteSettings) =>
  setByHost(host, await onHost(host)("settings.write", changes));

export function watchPreferences() {
  const ready = createMemo(() => (phase() === "open" && isUp(shownHost()) ? shownHost() : undefined));
  function read() {
    const host = ready();
    if (host === undefined) return;
    onHost(host)("settings.read", {}).then(
      (settings) => setByHost(host, settings),
      // Settings says what is wrong with a file that cannot be read.
      () => {},
    );
  }
  createEffect(on(ready, read));
  addEventListener("focus", read);
  onCleanup(() => removeEventListener("focus", read));
}
