import { createSignal } from "solid-js";
import { call, insist } from "../../protocol/connection";
import type { Options } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { hub } from "../hub";

export type SessionOptions = ReturnType<typeof createOptions>;

/** A session's models and commands. Asking for them starts Pi, so nothing is asked until they are needed. */
export function createOptions(id: Promise<string>) {
  const [value, setValue] = createSignal<Options>();
  const [failure, setFailure] = createSignal<string>();
  let request: Promise<Options> | undefined;
  let revision = 0;

  async function ask(): Promise<Options> {
    setFailure();
    try {
      return setValue(await insist("session.options", { session: await id }));
    } catch (problem) {
      request = undefined;
      setFailure(explain(problem));
      throw problem;
    }
  }

  function load(): Promise<Options> {
    if (revision !== hub.setupRevision) forget();
    revision = hub.setupRevision;
    request ??= ask();
    return request;
  }

  function forget() {
    request = undefined;
  }

  /** Asks again, since Pi may have been restarted with other models and commands. */
  function refresh(): Promise<Options> {
    forget();
    return load();
  }

  return {
    value,
    failure,
    load,
    forget,
    refresh,
    /** Like `load`, for a caller that leaves a failure to be shown by `failure`. */
    prefetch: () => void load().catch(() => {}),
    reload: async () => call("session.reload", { session: await id }).then(refresh),
  };
}
