import type { Component } from "solid-js";
import type { Client, DiffSource } from "./protocol/generated";

export type Socket = Pick<WebSocket, "onopen" | "onmessage" | "onclose" | "send" | "close">;

/** The diff that the changes show. */
export type Shown = { round: string; path?: string } | DiffSource;

export type ArtifactProps = {
  title: string;
  source: string;
  height?: number;
  onHeight?: (height: number) => void;
  onEscape?: () => void;
};

/** What a code editor does in the browser's place, when the app is in its side bar. */
export type Host = {
  connect(): Socket;
  /** Stands in for HTTP. */
  post: Client;
  openFile(workspace: string, path: string, line?: number): void;
  openChanges(workspace: string, show?: Shown): void;
  reload(): void;
  /** The side bar is read while the focus is in the code beside it. */
  inFront(): boolean;
  ArtifactFrame: Component<ArtifactProps>;
};

/** Undefined in a browser. */
export let host: Host | undefined;

export function setHost(editor: Host) {
  host = editor;
}

/** What appears unasked must not take the keys from the code beside it. */
export const mayTakeFocus = () => !host || document.hasFocus();
