import { createSignal } from "solid-js";
import type { SignIn } from "../../protocol/generated";
import { post, token, updateToken } from "../../protocol/http";
import { asProblem, explain } from "../../protocol/problem";
import { deviceName } from "../access/deviceName";

/** True while a link's code is being traded. */
const [trading, setTrading] = createSignal(false);
const [refusal, setRefusal] = createSignal("");

export { refusal, trading };

export async function signIn(credential: SignIn | Promise<SignIn>) {
  setRefusal("");
  try {
    const signedIn = await post("auth.signIn", { ...(await credential), name: deviceName() });
    updateToken(() => signedIn.token);
  } catch (problem) {
    // A used link is no error on a device that is signed in.
    if (token()) return;
    // The page says how to get a new link.
    const { message, hint } = asProblem(problem);
    setRefusal(hint?.includes("piazza link") ? `${message}.` : explain(problem));
  }
}

/** The code of a sign-in link. */
export const codeIn = (link: string) => new URLSearchParams(link.trim().split("#")[1]).get("code");

/** Trades the code in the address, if there is one, and takes it out of the address. */
export async function signInByLink() {
  const code = codeIn(location.hash);
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  setTrading(true);
  await signIn({ code });
  setTrading(false);
}
