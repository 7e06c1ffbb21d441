// A full disk leaves half an entry in the session's file. Pi would join the next one to it, which loses that one too.

import { statSync, truncateSync } from "node:fs";
import { SessionManager } from "@earendil-works/pi-coding-agent";

/** Call it once, while Pi starts. */
export function undoFailedAppends() {
  const { _persist } = SessionManager.prototype;
  SessionManager.prototype._persist = function (entry) {
    const file = this.getSessionFile();
    const before = file ? statSync(file, { throwIfNoEntry: false }) : undefined;
    try {
      _persist.call(this, entry);
    } catch (error) {
      if (file && before) truncateSync(file, before.size);
      throw error;
    }
  };
}
