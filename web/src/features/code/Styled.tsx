import { Index } from "solid-js";
import { styleOutput } from "../../ui/ansi";
import { GrowingText } from "./GrowingText";
import "./styled.css";

/** Text with a terminal's colours and emphasis. */
export function Styled(props: { text: string }) {
  return (
    <Index each={styleOutput(props.text)}>
      {(part) => (
        <span
          class="styled"
          data-style={part().decorations || undefined}
          data-filled={part().background && ""}
          style={{ color: part().color, "--fill": part().background }}
        >
          <GrowingText text={part().text} />
        </span>
      )}
    </Index>
  );
}
