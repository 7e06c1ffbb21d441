import Bell from "lucide-solid/icons/bell";
import Folder from "lucide-solid/icons/folder";
import Globe from "lucide-solid/icons/globe";
import KeyRound from "lucide-solid/icons/key-round";
import Monitor from "lucide-solid/icons/monitor";
import Network from "lucide-solid/icons/network";
import Package from "lucide-solid/icons/package";
import Plug from "lucide-solid/icons/plug";
import Puzzle from "lucide-solid/icons/puzzle";
import Server from "lucide-solid/icons/server";
import ShieldCheck from "lucide-solid/icons/shield-check";
import Sliders from "lucide-solid/icons/sliders-horizontal";
import Smartphone from "lucide-solid/icons/smartphone";
import Sparkles from "lucide-solid/icons/sparkles";
import { createEffect, createSignal, For, on, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { host } from "../../host";
import { locale, t } from "../../i18n";
import { shownHost } from "../../state/hosts";
import { closeOverlay } from "../../state/overlay";
import { leave } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Devices } from "../access/Devices";
import { BrowserSettings } from "../browser/BrowserSettings";
import { Helpers } from "../helper/Helpers";
import { HostList } from "../hosts/HostList";
import { HostScope } from "../hosts/PerHost";
import { Servers } from "../mcp/Servers";
import { Notices } from "../notices/Notices";
import { Providers } from "../providers/Providers";
import { Packages } from "../resources/Packages";
import { Resources } from "../resources/Resources";
import { Permissions } from "../safety/Permissions";
import { Secrets } from "../safety/Secrets";
import { Folders } from "./Folders";
import { General } from "./General";
import { ThisDevice } from "./ThisDevice";
import "./settings.css";

const sections = {
  general: { icon: Sliders, view: General },
  device: { icon: Monitor, view: ThisDevice },
  providers: { icon: Plug, view: () => <Providers /> },
  permissions: { icon: ShieldCheck, view: Permissions },
  folders: { icon: Folder, view: Folders },
  helper: { icon: Sparkles, view: Helpers },
  resources: { icon: Puzzle, view: Resources },
  packages: { icon: Package, view: Packages },
  mcp: { icon: Server, view: Servers },
  browser: { icon: Globe, view: BrowserSettings },
  secrets: { icon: KeyRound, view: Secrets },
  hosts: { icon: Network, view: HostList },
  notices: { icon: Bell, view: Notices },
  devices: { icon: Smartphone, view: Devices },
};

export type Section = keyof typeof sections;

/** An editor does not sign in, and opens no other machine's folders. */
const listed = () =>
  (Object.keys(sections) as Section[]).filter((name) => !host || !["devices", "hosts"].includes(name));

const OF_MACHINE: Section[] = ["general", "providers", "folders", "helper", "secrets"];
const OF_WORKSPACE: Section[] = ["resources", "packages", "mcp", "browser"];

export function Settings(props: { section: Section }) {
  const [shown, setShown] = createSignal(props.section);
  const [machine, setMachine] = createSignal(shownHost());
  // On a phone the list of sections is wider than the screen.
  const reveal = () =>
    document.querySelector(".settings nav [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
  createEffect(on([shown, locale], () => queueMicrotask(reveal)));
  return (
    <Form title={t("settings.title")} class="settings" onClose={closeOverlay}>
      <nav class="fading" aria-label={t("settings.sections")}>
        <For each={listed()}>
          {(name) => (
            <button
              type="button"
              aria-current={name === shown() || undefined}
              onClick={() => name === shown() || leave(() => setShown(name))}
            >
              <Dynamic component={sections[name].icon} />
              {t(`settings.${name}`)}
            </button>
          )}
        </For>
      </nav>
      <Show when={shown()} keyed>
        {(name) => (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control
          <section tabindex="0" aria-label={t(`settings.${name}`)}>
            <Show when={OF_WORKSPACE.includes(name) && shownHost()}>
              <p class="form-hint">{t("hosts.ofWorkspace", { name: shownHost() })}</p>
            </Show>
            <Show when={OF_MACHINE.includes(name)} fallback={<Dynamic component={sections[name].view} />}>
              <HostScope name={machine()} onChange={setMachine}>
                <Dynamic component={sections[name].view} />
              </HostScope>
            </Show>
          </section>
        )}
      </Show>
    </Form>
  );
}
