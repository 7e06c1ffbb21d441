import "./ui/base.css";
import { createComputed, createEffect, on, Show } from "solid-js";
import { render } from "solid-js/web";
import { flushOutbox } from "./features/composer/outbox";
import { watchVersion } from "./features/offline/upgrade";
import { startWorker } from "./features/offline/worker";
import { SignInPage } from "./features/signin/SignInPage";
import { signInByLink, trading } from "./features/signin/signIn";
import { Frame } from "./frame/Frame";
import { applyLanguage, chosenLanguage } from "./i18n/language";
import { connect } from "./protocol/connection";
import { token } from "./protocol/http";
import { appearance, applyAppearance } from "./state/appearance";
import { startNavigation, workspaceId } from "./state/navigation";
import { pane } from "./state/strip";
import { worktreeOf } from "./state/workspaces";
import { systemDark } from "./ui/media";
import { Toasts } from "./ui/Toasts";

function App() {
  void signInByLink();
  // A link pasted into an open tab may change only the fragment. The browser reports that as a step in history.
  addEventListener("popstate", signInByLink);
  // Before the page is built, so that the handshake runs beside that.
  createComputed(() => token() && !trading() && connect());
  startNavigation();
  startWorker();
  watchVersion();
  void flushOutbox();
  // Before any effect that measures the page.
  createComputed(applyAppearance);
  createEffect(on(chosenLanguage, applyLanguage, { defer: true }));
  // The bars of an installed app take the page's colour.
  createEffect(
    on([appearance, systemDark], () =>
      document
        .querySelector("[name=theme-color]")
        ?.setAttribute("content", getComputedStyle(document.body).backgroundColor),
    ),
  );
  return (
    <>
      <Show when={token() || trading()} fallback={<SignInPage />}>
        <Frame />
      </Show>
      <Toasts low={Boolean(pane() || worktreeOf(workspaceId()))} />
    </>
  );
}

void applyLanguage().then(() => render(App, document.body));
