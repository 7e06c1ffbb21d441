import { type Accessor, createContext, useContext } from "solid-js";
import type { Round, Snapshot } from "../../protocol/generated";
import type { SessionStore } from "../../state/session/store";

/** What rows share. They are unmounted when they scroll away, so they keep no state of their own. */
export type Shared = {
  session: SessionStore;
  view: Snapshot;
  /** The rounds that have answered a prompt, oldest first. */
  rounds(prompt?: string): Round[];
  following: Accessor<boolean>;
  /** What the user has opened or closed, by key. */
  opened: Record<string, boolean | undefined>;
  setOpened(key: string, open: boolean | undefined): void;
  /** Opens or closes something at the user's wish, and keeps it where it is on the screen. */
  toggle(key: string, open: boolean): void;
};

export const SharedContext = createContext<Shared>();

export const useShared = () => useContext(SharedContext) as Shared;

/** What the session's paths are relative to. */
export function useBase() {
  const { workspace, cwd } = useShared().view;
  return { workspace, folder: cwd };
}
