import type { JSX } from "solid-js";

/** What a view says in the place of its content. */
export function Blank(props: { title: string; text: string; children: JSX.Element }) {
  return (
    <div class="blank">
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      <div>{props.children}</div>
    </div>
  );
}
