import { createSignal } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { call } from "../../protocol/connection";
import type { Comment } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { revision } from "../../state/hub";
import { chat } from "../../state/navigation";
import { watchRevision } from "../../state/watch";

/** A workspace's comments, kept fresh. They keep their identity by id. */
export function createComments(workspace: string) {
  const [store, setStore] = createStore<{ comments?: Comment[] }>({});
  const [failure, setFailure] = createSignal<string>();

  async function read() {
    try {
      setStore(reconcile(await call("comment.list", { workspace })));
      setFailure();
    } catch (problem) {
      setFailure(explain(problem));
    }
  }
  // The end of a run raises `revision`, and may have changed files that are not watched.
  watchRevision(read, revision);
  return { list: () => store.comments ?? [], loaded: () => Boolean(store.comments), failure, read };
}

/** Comments go to the session that showed last. */
export async function recipient(): Promise<string> {
  return (await chat()?.id) ?? "";
}
