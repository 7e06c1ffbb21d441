import { Show } from "solid-js";
import { host } from "../../host";
import { t } from "../../i18n";
import { chooseLanguage, chosenLanguage, languageName, languages } from "../../i18n/language";
import { appearance, setAppearance, sizes, themes } from "../../state/appearance";
import { formatNumber } from "../../ui/format";
import { keyLabel } from "../../ui/keys";
import { Segmented } from "../../ui/Segmented";
import { Select } from "../../ui/Select";
import { enterSends, setEnterSends } from "../composer/enter";
import { DeviceVoice } from "../voice/settings";
import { FontField } from "./FontField";

const enter = (sends: boolean) => (sends ? "device.enter.sends" : "device.enter.breaks");

export function ThisDevice() {
  return (
    <>
      <small>{t("device.note")}</small>
      <Select
        label={t("device.language")}
        values={["", ...languages]}
        value={chosenLanguage()}
        name={(tag) => (tag ? languageName(tag) : t("device.language.browser"))}
        onChange={(tag) => chooseLanguage(() => tag)}
      />
      <Show when={!host}>
        <h3>{t("device.appearance")}</h3>
        <div class="form-row">
          {t("device.theme")}
          <Segmented
            label={t("device.theme")}
            values={themes}
            value={appearance().theme}
            name={(theme) => t(`device.theme.${theme}`)}
            onChange={(theme) => setAppearance({ theme })}
          />
        </div>
        <Select
          label={t("device.size")}
          values={sizes}
          value={appearance().size}
          name={(size) => formatNumber(size / 100, { style: "percent" })}
          onChange={(size) => setAppearance({ size })}
        />
        <FontField kind="sans" />
        <FontField kind="mono" />
      </Show>
      <h3>{t("device.typing")}</h3>
      <div class="form-row">
        <span>
          {t("device.enter")}
          <small>{t(`${enter(enterSends())}.hint`, { keys: keyLabel("Mod+Enter") })}</small>
        </span>
        <Segmented
          label={t("device.enter")}
          values={[true, false]}
          value={enterSends()}
          name={(sends) => t(enter(sends))}
          onChange={setEnterSends}
        />
      </div>
      <DeviceVoice />
    </>
  );
}
