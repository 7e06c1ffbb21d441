import ImageIcon from "lucide-solid/icons/image";
import type { Tokens } from "marked";
import { createMemo, type JSX, mergeProps, Show, useContext } from "solid-js";
import { createStore } from "solid-js/store";
import { Dynamic } from "solid-js/web";
import { t } from "../../i18n";
import { GrowingText } from "../code/GrowingText";
import { codeTarget, decode, imageAddress, linkAddress, linkTarget, unescaped } from "./address";
import { createFileLink, linkTo, Surroundings } from "./fileLink";

/** Leads to the web, a file or a heading, and is otherwise text. */
export function Link(props: { token: Tokens.Link; children: JSX.Element }) {
  const around = useContext(Surroundings);
  const written = createMemo(() => (props.token.autolink ? props.token.href : decode(props.token.href)));
  const href = createMemo(() => linkAddress(written())?.href);
  const file = createFileLink(around, () => linkTarget(written()));
  function attributes() {
    if (href()) return { href: href(), target: "_blank", rel: "noopener noreferrer" };
    const show = written().startsWith("#") && around?.showHeading;
    return show ? linkTo(() => show(unescaped(written().slice(1)))) : file.attributes();
  }
  return (
    <Dynamic component={href() ? "a" : "span"} title={href() ?? props.token.href} {...attributes()}>
      {/* A link holds no other. */}
      <Surroundings.Provider value={around && mergeProps(around, { inLink: true })}>
        {props.children}
      </Surroundings.Provider>
    </Dynamic>
  );
}

export function InlineCode(props: { text: string }) {
  const around = useContext(Surroundings);
  const file = createFileLink(around, () => (around?.inLink ? undefined : codeTarget(props.text)));
  return (
    <code {...file.attributes()}>
      <GrowingText text={props.text} />
    </code>
  );
}

export function Picture(props: { token: Tokens.Image }) {
  const around = useContext(Surroundings);
  const file = createFileLink(around, () => linkTarget(decode(props.token.href)));
  const local = (
    <Show when={around?.Image && file.path()} fallback={<span {...file.attributes()}>{props.token.raw}</span>} keyed>
      {(path) => <Dynamic component={around?.Image} path={path} alt={props.token.text} />}
    </Show>
  );
  return (
    <Show when={imageAddress(decode(props.token.href))} fallback={local}>
      {(url) => <RemoteImage url={url()} alt={props.token.text} />}
    </Show>
  );
}

/** By address, so that an image stays when its row scrolls away and back. */
const [images, setImages] = createStore<Record<string, "wanted" | "failed">>({});

/** Fetching an address can tell a stranger what the model read, so only the user does it. */
function RemoteImage(props: { url: URL; alt: string }) {
  const href = () => props.url.href;
  return (
    <Show
      when={images[href()] !== "wanted"}
      fallback={
        <img src={href()} alt={props.alt} referrerpolicy="no-referrer" onError={() => setImages(href(), "failed")} />
      }
    >
      <button
        type="button"
        class="remote-image"
        title={href()}
        onClick={(event) => {
          // It may be inside a link.
          event.preventDefault();
          event.stopPropagation();
          setImages(href(), "wanted");
        }}
      >
        <ImageIcon />
        <Show when={props.alt}>
          <span class="truncate">{props.alt}</span>
        </Show>
        <small>{t(images[href()] ? "markdown.imageFailed" : "markdown.loadImage", { host: props.url.host })}</small>
      </button>
    </Show>
  );
}
