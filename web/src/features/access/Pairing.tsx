import { createEffect, createMemo, createSignal, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Link } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { Notice } from "../../ui/Notice";
import { toastProblem } from "../../ui/toast";
import "./access.css";

const LINK_LASTS_MS = 10 * 60_000;
/** The light border that a scanner needs, in modules. */
const MARGIN = 4;

function QrCode(props: { rows: string[] }) {
  const side = () => props.rows.length + 2 * MARGIN;
  const dark = () =>
    props.rows.flatMap((row, y) => [...row.matchAll(/#+/g)].map((run) => `M${run.index} ${y + 0.5}h${run[0].length}`));
  return (
    <svg class="qr" viewBox={`${-MARGIN} ${-MARGIN} ${side()} ${side()}`} role="img" aria-label={t("pair.qr")}>
      <path d={dark().join("")} />
    </svg>
  );
}

/** `devices` is how many are signed in. When one more is, the link has been used. */
export function Pairing(props: { devices: number }) {
  const [link, setLink] = createSignal<Link>();
  const devices = createMemo(() => props.devices);
  createEffect(on(devices, (now, before = now) => now > before && setLink()));
  createEffect(() => {
    if (!link()) return;
    const timer = setTimeout(() => setLink(), LINK_LASTS_MS);
    onCleanup(() => clearTimeout(timer));
  });

  return (
    <>
      <div class="form-row">
        <span>
          {t("pair.title")}
          <small>{t("pair.hint")}</small>
        </span>
        <Button onClick={() => call("auth.link", {}).then(setLink, toastProblem)}>{t("pair.make")}</Button>
      </div>
      <Show when={link()}>
        {(link) => (
          <div class="pairing">
            <QrCode rows={link().qr} />
            <div>
              <p class="form-hint">{t("pair.how")}</p>
              <div class="pairing-link">
                <input
                  readOnly
                  aria-label={t("pair.link")}
                  value={link().url}
                  onFocus={(event) => event.currentTarget.select()}
                />
                <CopyButton label={t("pair.copy")} text={() => link().url} />
              </div>
              <Show when={link().local}>
                <Notice level="info" text={t("pair.local")} />
              </Show>
            </div>
          </div>
        )}
      </Show>
    </>
  );
}
