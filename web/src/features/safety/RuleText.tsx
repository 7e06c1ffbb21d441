import { t } from "../../i18n";
import type { Rule } from "../../protocol/generated";
import { partsOf, topicOf } from "./reasons";

export function RuleText(props: { rule: Rule }) {
  const parts = () => partsOf(props.rule);
  const isRedirect = () => topicOf(props.rule) === "runs_shell" && /^[\d&]*[<>]/.test(parts().subject);
  return (
    <>
      {t(`rule.${isRedirect() ? "redirect" : topicOf(props.rule)}`, { name: parts().secret ?? "" })}{" "}
      <code class="subject">{parts().subject}</code>
      {props.rule.prefix && ` ${t("rule.prefix")}`}
    </>
  );
}
