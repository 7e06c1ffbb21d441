type Drawing = { node: [tag: string, attributes: Record<string, string>][] };

/** CSS gives an icon its size and its stroke, so these are all that it takes. */
type Props = { icon: Drawing; class?: string; role?: "img"; "aria-label"?: string };

function shape([tag, { key, ...attributes }]: Drawing["node"][number]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Draws each of Lucide's icons. vite.config.ts puts it in the place of Lucide's own, which is many times slower. */
export default function Icon(props: Props) {
  return (
    <svg
      viewBox="0 0 24 24"
      class={`lucide ${props.class ?? ""}`}
      role={props.role}
      aria-label={props["aria-label"]}
      aria-hidden={props.role ? undefined : true}
    >
      {/* @once */ props.icon.node.map(shape)}
    </svg>
  );
}
