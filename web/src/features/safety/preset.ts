import Eye from "lucide-solid/icons/eye";
import ShieldCheck from "lucide-solid/icons/shield-check";
import ShieldOff from "lucide-solid/icons/shield-off";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Preset } from "../../protocol/generated";
import type { Chat } from "../../state/session/chat";

export const presetIcons = { readOnly: Eye, workspaceWrite: ShieldCheck, fullAccess: ShieldOff };

export const setPreset = async (chat: Chat, preset: Preset) =>
  call("session.setPreset", { session: await chat.id, preset });

export const countTools = ({ length }: string[]) => t(length === 1 ? "tools.one" : "tools.many", { count: length });
