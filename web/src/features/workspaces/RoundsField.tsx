import { t } from "../../i18n";
import type { RoundsPlace } from "../../protocol/generated";
import { Segmented } from "../../ui/Segmented";
import type { Editing } from "./DraftForm";

export function RoundsField(props: Editing) {
  const place = () => props.draft.rounds ?? "repository";
  return (
    <>
      <h3>{t("rewind.history")}</h3>
      <div class="form-row">
        {t("rewind.place")}
        <Segmented<RoundsPlace>
          label={t("rewind.place")}
          values={["repository", "private", "off"]}
          value={place()}
          name={(value) => t(`rewind.place.${value}`)}
          onChange={(value) => props.set("rounds", value)}
        />
      </div>
      <small>{t(`rewind.place.${place()}.hint`)}</small>
    </>
  );
}
