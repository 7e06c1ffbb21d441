import { createMemo } from "solid-js";
import { t } from "../i18n";
import { phase } from "../protocol/connection";
import type { Host } from "../protocol/generated";
import { hostOf } from "../protocol/hosts";
import { hub } from "./hub";
import { sessionId, workspaceId } from "./navigation";

export const findHost = (name: string) => hub.hosts.find((host) => host.name === name);

/** False for a host that a call would have to connect to, or wake. */
export const isUp = (name: string) => (findHost(name)?.state ?? "connected") === "connected";

/** The host of the chat that shows. */
export const shownHost = () => hostOf(sessionId() ?? workspaceId());

/** Whether the workspace that shows can be read. Make it where Solid tracks. */
export const createReachable = () => createMemo(() => phase() === "open" && isUp(hostOf(workspaceId())));

/** A cluster workspace that connects has to start its pod first. */
export const stateOf = ({ state, reach }: Host) =>
  state === "connecting" && reach.type === "cluster" ? "waking" : state;

export const stateName = (host: Host) => t(`hosts.state.${stateOf(host)}`);

/** The state of a host that is not connected. */
export function absence(name: string) {
  const host = findHost(name);
  return host && host.state !== "connected" ? stateName(host) : undefined;
}
